"""The peer: ten classifiers by `cross_validate`, as a researcher would write it.

Usage: plain_script.py FILE OUTCOME POSITIVE FEATURE_PATTERN REPEATS
"""

import sys

import pandas as pd
from sklearn import discriminant_analysis, ensemble, linear_model, naive_bayes, neighbors, svm, tree
from sklearn.model_selection import RepeatedStratifiedKFold, cross_validate

MODELS = {
    "lr": linear_model.LogisticRegression(max_iter=1000),
    "lda": discriminant_analysis.LinearDiscriminantAnalysis(),
    "cart": tree.DecisionTreeClassifier(random_state=0),
    "nb": naive_bayes.GaussianNB(),
    "knn": neighbors.KNeighborsClassifier(),
    "svm": svm.SVC(),
    "adaboost": ensemble.AdaBoostClassifier(random_state=0),
    "gbm": ensemble.GradientBoostingClassifier(random_state=0),
    "rf": ensemble.RandomForestClassifier(random_state=0),
    "et": ensemble.ExtraTreesClassifier(random_state=0),
}

if __name__ == "__main__":
    file, outcome, positive, pattern, repeats = sys.argv[1:]
    table = pd.read_csv(file)
    features = table.filter(regex=pattern).to_numpy(float)
    is_case = (table[outcome].astype(str) == positive).to_numpy()
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=int(repeats), random_state=0)
    for name, model in MODELS.items():
        scores = cross_validate(
            model, features, is_case, cv=folds, scoring=["accuracy", "roc_auc"], n_jobs=2
        )
        print(name, scores["test_accuracy"].mean(), scores["test_roc_auc"].mean())
