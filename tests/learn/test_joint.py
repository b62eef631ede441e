from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.stats import chi2_contingency
from scipy.stats.contingency import association
from sklearn.base import BaseEstimator, clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from congruo import CongruoError, JointClassifier

BASE = LogisticRegression()


def data(size=400, seed=0):
    """Two tasks that are one in disguise, and a third that has nothing to do with them."""
    random = np.random.default_rng(seed)
    hidden, other = random.integers(3, size=size), random.integers(2, size=size)
    X = np.column_stack([hidden == 0, hidden == 1, other]) + random.normal(0, 0.5, (size, 3))
    number = np.where(hidden == 2, "plural", "singular")
    return X, pd.DataFrame(
        {"word": np.array(["he", "she", "they"])[hidden], "number": number, "odd": other}
    )


X, Y = data()


def test_the_network_has_scipys_coefficient_and_leaves_out_the_unrelated_task():
    (edge,) = JointClassifier(BASE).fit(X, Y).network_
    counts = pd.crosstab(Y.word, Y.number).to_numpy()
    assert (edge.first, edge.second) == ("word", "number")
    assert edge.strength == pytest.approx(association(counts, "pearson"))
    assert edge.p_value == pytest.approx(chi2_contingency(counts).pvalue)
    assert JointClassifier(BASE, min_strength=0.9).fit(X, Y).network_ == []


def test_the_decision_is_the_papers_optimum():
    model = JointClassifier(BASE, smoothing=0).fit(X, Y)
    shares = pd.crosstab(Y.word, Y.number, normalize=True).to_numpy()
    word, number, _ = model.local_probabilities(X)
    pairs = list(product(range(3), range(2)))
    best = [
        max(pairs, key=lambda p: word[n, p[0]] * number[n, p[1]] * shares[p]) for n in range(len(X))
    ]
    expected = [[model.classes_[0][a], model.classes_[1][b]] for a, b in best]
    assert model.predict(X)[:, :2].tolist() == expected
    assert [ranked[0][0] for ranked in model.k_best(X, 3)] == list(map(tuple, model.predict(X)))


@pytest.mark.parametrize(
    "options", [{"separation": "pmi", "weight": "fit"}, {"separation": "learned"}]
)
def test_the_variants_mend_a_weak_classifier(options):
    bases = {"word": BASE, "number": KNeighborsClassifier(1), "odd": GaussianNB()}
    joint = JointClassifier(bases, **options).fit(X, Y).score(*data(seed=1))
    assert joint > JointClassifier(bases, method="isolated").fit(X, Y).score(*data(seed=1)) + 0.03


@pytest.mark.parametrize("method", ["joint", "isolated", "cascade"])
@pytest.mark.parametrize(
    "make", [sparse.coo_matrix, np.ndarray.tolist, lambda X: pd.DataFrame(X, columns=list("abc"))]
)
def test_any_table_gives_the_result_of_an_array(method, make):
    model = JointClassifier(BASE, method=method)
    assert (clone(model).fit(make(X), Y).predict(make(X)) == model.fit(X, Y).predict(X)).all()


def test_it_works_in_a_pipeline_and_a_grid_search():
    pipeline = make_pipeline(StandardScaler(), JointClassifier(BASE))
    grid = {"jointclassifier__estimator__C": [1e-6, 1], "jointclassifier__weight": [0.1, 1]}
    search = GridSearchCV(pipeline, grid, cv=KFold(3), error_score="raise").fit(X, Y)
    assert search.best_params_["jointclassifier__estimator__C"] == 1
    assert set(map(type, search.predict(X)[0])) == {str, int}


def test_raw_texts_and_a_task_with_one_label():
    texts, labels = ["good film", "bad film"] * 3, [["yes", "film"], ["no", "film"]] * 3
    model = JointClassifier(make_pipeline(CountVectorizer(), BASE)).fit(texts, labels)
    assert model.predict(["bad"]).tolist() == [["no", "film"]]


def test_probabilities_from_elsewhere_are_decoded_by_their_column_names():
    model = JointClassifier("precomputed").fit(None, Y[["word", "number"]])
    word = pd.DataFrame({"they": [0.4], "she": [0.5], "he": [0.1]})
    assert model.predict({"number": [[0.99, 0.01]], "word": word}).tolist() == [["they", "plural"]]
    with pytest.raises(CongruoError, match=r"task 'number' have 2\.0 at instance 0"):
        model.decode([word, [[2, -1]]])


def test_rules_go_by_label():
    model = JointClassifier(BASE, forbidden=[(("word", "he"), ("odd", 1))]).fit(X, Y)
    assert not any(word == "he" and odd == 1 for word, _, odd in model.predict(X))


def test_an_absent_label_makes_no_edge():
    labels = [[a, b] for a, b in product("xy", repeat=2)] * 30 + [["-", "-"]] * 200
    assert JointClassifier("precomputed").fit(None, labels).network_
    assert not JointClassifier("precomputed", absent="-").fit(None, labels).network_


def test_a_cascade_learns_from_held_out_decisions():
    class Spy(BaseEstimator):
        def fit(self, X, y):
            self.X_, self.classes_ = X, np.unique(y)
            return self

        def predict_proba(self, X):
            return np.full((len(X), len(self.classes_)), 1 / len(self.classes_))

    bases = [Spy(), KNeighborsClassifier(1), BASE]
    model = JointClassifier(bases, method="cascade", order=["number", "word", "odd"]).fit(X, Y)
    shown_plural = model.estimators_[0].X_[:, 3]
    assert 0.6 < np.mean(shown_plural == (Y.number == "plural")) < 0.9  # in sample it would be 1


@pytest.mark.parametrize(
    ("model", "labels", "message"),
    [
        (JointClassifier(LinearSVC()), Y, "has no predict_proba"),
        (JointClassifier([BASE]), Y, "one entry for each"),
        (JointClassifier(BASE), Y.word, "a column for each task"),
        (JointClassifier(BASE), Y.mask(Y == "he"), "'word' of Y has missing"),
        (JointClassifier(BASE, method="cascade", order=["word"]), Y, "each of the tasks"),
        (JointClassifier(BASE, forbidden=[("word", "it")]), Y, "'it' of task 'word'"),
        (JointClassifier(BASE, weight=-1), Y, "weight is a number"),
    ],
)
def test_faults_are_named(model, labels, message):
    with pytest.raises(CongruoError, match=message):
        model.fit(X, labels)


def test_the_pictures_show_the_tasks_and_both_paths():
    joint, cascade = (JointClassifier(BASE, method=m).fit(X, Y) for m in ("joint", "cascade"))
    assert {"word", "number", "odd", "0.71"} == {
        t.get_text() for t in joint.plot_network().axes[0].texts
    }
    lines = joint.plot_lattice(X, cascade, 3).axes[0].lines
    assert [(line.get_label(), len(line.get_ydata())) for line in lines] == [
        ("cascade", 3),
        ("optimum", 3),
    ]
