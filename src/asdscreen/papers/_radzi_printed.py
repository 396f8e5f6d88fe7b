"""What the text of Radzi et al. 2022 quotes from its tables and figures.

The columns are WEKA's names: the paper's KNN is IBk and its SVM is SMO. The text gives Table 5's
IBk as 10.6164% wrong.
"""

_J48_COUNTS = """
    .          J48
    right-YES  151
    right-NO   141
"""

EXPLORER = {
    "Table 4": """
        .            NaiveBayes  Logistic      IBk       J48  RandomForest       SMO      DNN
        accuracy        98.9726   95.2055  88.3562       100           100       100  86.9863
        sensitivity           -         -        -      1.00          1.00      1.00        -
        specificity           -         -        -      1.00          1.00      1.00        -
        seconds            0.03      0.51     0.00      0.08          0.76      0.88    28.93
    """,
    "Figure 3": """
        .            NaiveBayes  Logistic      IBk       J48  RandomForest       SMO      DNN
        AUC              0.9996    0.9893   0.8939     1.000         1.000     1.000   0.9282
    """,
    "Table 5": """
        .            NaiveBayes  Logistic      IBk       J48  RandomForest       SMO      DNN
        accuracy              -         -  89.3836       100           100         -        -
        seconds            0.03      0.11     0.00      0.01          0.27      0.80    26.29
    """,
    "Figure 4": """
        .            NaiveBayes    IBk
        AUC              0.9997  0.869
    """,
    "Figure 5": _J48_COUNTS,
    "Figure 6": _J48_COUNTS,
}

EXPERIMENTER = {
    "Table 6": """
        .                NaiveBayes  Logistic    IBk     J48  RandomForest     SMO    DNN
        accuracy                  -     95.51  88.42     100         99.97     100  94.52
        accuracy-vs-J48        same     worse  worse       -          same    same  worse
        AUC                       -         -   0.89    1.00          1.00    1.00   0.98
        AUC-vs-J48             same      same  worse       -          same    same  worse
    """,
    "Table 7": """
        .                NaiveBayes  Logistic    IBk     J48  RandomForest     SMO    DNN
        accuracy                  -         -      -       -        100.00     100      -
        accuracy-vs-J48        same     worse  worse       -          same    same  worse
        AUC                       -         -      -       -          1.00    1.00      -
        AUC-vs-J48             same      same  worse       -          same    same  worse
    """,
}

IMPUTED = ("Table 5", "Figure 4", "Figure 6", "Table 7")
