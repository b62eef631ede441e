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
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, KFold, PredefinedSplit
from sklearn.multioutput import MultiOutputClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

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
    model = JointClassifier(BASE, separation="frequency", smoothing=0).fit(X, Y)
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
    "options", [{"separation": "pmi", "weight": "fit"}, {"separation": "learned"}, {}]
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


def tags(size, count):
    """Correlated tags, each 20% positive."""
    random = np.random.default_rng(0)
    X = random.normal(size=(size, 5))
    scores = (
        X[:, :1] + 0.4 * X @ random.normal(size=(5, count)) + 0.5 * random.normal(size=(size, 1))
    )
    scores += 0.4 * random.normal(size=scores.shape)
    return X, (scores > np.quantile(scores, 0.8, axis=0)).astype(int)


@pytest.mark.parametrize("base", [BASE, LogisticRegression(class_weight="balanced")])
def test_the_default_does_not_lose_to_isolated_classifiers_on_rare_tags(base):
    X, Y = tags(4000, 6)
    ours, theirs = (
        kind(base).fit(X[:1000], Y[:1000]).predict(X[1000:])
        for kind in (JointClassifier, MultiOutputClassifier)
    )
    assert f1_score(Y[1000:], ours, average="macro") >= f1_score(Y[1000:], theirs, average="macro")
    assert (ours == Y[1000:]).all(axis=1).sum() >= (theirs == Y[1000:]).all(axis=1).sum()


def test_the_default_keeps_a_wide_network_narrow_enough_for_probabilities():
    X, Y = tags(150, 30)
    model = JointClassifier(BASE, cv=2).fit(X, Y)
    every = JointClassifier("precomputed", separation="pmi").fit(None, Y).network_
    strongest = sorted(edge.strength for edge in every)[-len(model.network_) :]
    assert 30 < len(model.network_) < len(every)
    assert sorted(edge.strength for edge in model.network_) == strongest
    assert np.allclose(np.sum(model.predict_proba(X), axis=2), 1)


def test_the_default_without_smoothing_forbids_unseen_pairs():
    ranked = JointClassifier(BASE, smoothing=0).fit(X, Y).k_best(X[:1], 12)[0]
    assert {labels[:2] for labels, _ in ranked} == set(zip(Y.word, Y.number, strict=True))


def test_the_default_warns_and_goes_on_where_nothing_can_be_held_out():
    with pytest.warns(UserWarning, match="only unseen label pairs.*number of groups"):
        model = JointClassifier(BASE).fit(X, Y, groups=np.arange(len(X)) % 2)
    assert model.score(X, Y) >= JointClassifier(BASE, method="isolated").fit(X, Y).score(X, Y)


def test_the_probabilities_sum_up_all_labellings_that_the_rules_allow():
    rule = [(("word", "he"), ("odd", 1))]
    model = JointClassifier(BASE, separation="learned", forbidden=rule).fit(X, Y)
    found = model.predict_proba(X[:5])
    for n, ranked in enumerate(model.k_best(X[:5], 12)):
        whole = sum(2**-cost for _, cost in ranked)
        for t, classes in enumerate(model.classes_):
            own = [sum(2**-cost for labels, cost in ranked if labels[t] == c) for c in classes]
            assert found[t][n] == pytest.approx(np.array(own) / whole)


@pytest.mark.parametrize(
    "options",
    [
        {"separation": "frequency"},
        {"separation": "pmi", "weight": "fit"},
        {"separation": "learned"},
        {"method": "cascade"},
    ],
)
def test_a_weight_counts_as_repeating_the_instance(options):
    weights, folds = np.random.default_rng(0).integers(4, size=len(X)), np.arange(len(X)) % 3
    rows = np.repeat(np.arange(len(X)), weights)
    base = make_pipeline(LogisticRegression(solver="newton-cholesky", tol=1e-9))
    weighted = JointClassifier(base, cv=PredefinedSplit(folds), **options)
    repeated = JointClassifier(base, cv=PredefinedSplit(folds[rows]), **options)
    ours = weighted.fit(X, Y, sample_weight=weights).predict_proba(X)
    theirs = repeated.fit(X[rows], Y.iloc[rows]).predict_proba(X)
    assert np.hstack(ours) == pytest.approx(np.hstack(theirs), abs=1e-3)


def test_a_classifier_that_takes_no_weights_is_named():
    with pytest.raises(CongruoError, match=r"KNeighborsClassifier\(\) takes no sample_weight"):
        JointClassifier(KNeighborsClassifier()).fit(X, Y, sample_weight=np.ones(len(X)))


def test_the_features_are_counted_and_named_without_a_cascades_own():
    model = JointClassifier(BASE, method="cascade", order=["odd", "word", "number"])
    model.fit(pd.DataFrame(X, columns=list("abc")), Y)
    assert (model.n_features_in_, list(model.feature_names_in_)) == (3, ["a", "b", "c"])


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks([JointClassifier(BASE)])
def test_scikit_learns_checks_pass(estimator, check):
    check(estimator)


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
        (JointClassifier(BASE), Y[[]], "a column for each task"),
        (JointClassifier(BASE), [["he"], ["she", "one"]], "one label for each task"),
        (JointClassifier(BASE), Y.mask(Y == "he"), "'word' of Y has missing"),
        (JointClassifier(BASE, method="cascade", order=["word"]), Y, "each of the tasks"),
        (JointClassifier(BASE, forbidden=[("word", "it")]), Y, "'it' of task 'word'"),
        (JointClassifier(BASE, weight=-1), Y, "weight is a number"),
    ],
)
def test_faults_are_named(model, labels, message):
    with pytest.raises(CongruoError, match=message):
        model.fit(X, labels)


def test_one_column_is_not_scored_against_all_tasks():
    with pytest.raises(CongruoError, match=r"shape \(400, 1\), but needs \(400, 3\)"):
        JointClassifier(BASE, method="isolated").fit(X, Y).score(X, Y.word)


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
