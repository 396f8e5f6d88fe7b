import java.io.File;
import javax.swing.DefaultListModel;
import java.beans.PropertyDescriptor;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.experiment.*;

/** The peer: Radzi's six learners at 10×10 in WEKA's Experimenter. Arguments: ARFF, results. */
public class WekaExperimenter {
    static final String[] LEARNERS = {
        "bayes.NaiveBayes", "functions.Logistic", "lazy.IBk",
        "trees.J48", "functions.SMO", "trees.RandomForest",
    };

    public static void main(String[] arguments) throws Exception {
        Classifier[] learners = new Classifier[LEARNERS.length];
        for (int i = 0; i < learners.length; i++) {
            learners[i] = AbstractClassifier.forName("weka.classifiers." + LEARNERS[i], null);
        }
        ClassifierSplitEvaluator evaluator = new ClassifierSplitEvaluator();
        CrossValidationResultProducer folds = new CrossValidationResultProducer();
        folds.setSplitEvaluator(evaluator);
        InstancesResultListener results = new InstancesResultListener();
        results.setOutputFile(new File(arguments[1]));
        DefaultListModel<File> files = new DefaultListModel<>();
        files.addElement(new File(arguments[0]));

        Experiment experiment = new Experiment();
        experiment.setResultProducer(folds);
        experiment.setResultListener(results);
        experiment.setDatasets(files);
        experiment.setUsePropertyIterator(true);
        experiment.setPropertyArray(learners);
        experiment.setPropertyPath(new PropertyNode[] {
            step(evaluator, "splitEvaluator", CrossValidationResultProducer.class),
            step(evaluator.getClassifier(), "classifier", ClassifierSplitEvaluator.class),
        });
        experiment.initialize();
        experiment.runExperiment();
        experiment.postProcess();
    }

    static PropertyNode step(Object value, String name, Class<?> owner) throws Exception {
        return new PropertyNode(value, new PropertyDescriptor(name, owner), owner);
    }
}
