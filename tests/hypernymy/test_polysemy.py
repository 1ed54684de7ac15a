import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fcakg import InputError, LimitError, hypernymy
from fcakg.hypernymy import polysemy
from fcakg.hypernymy.polysemy import correlation, network, ridge
from tests.hypernymy import oracle, planted

pytest.importorskip("sklearn")

ODD = [f"w{number}" for number in range(1, 200, 2)]
EVEN = [f"w{number}" for number in range(0, 200, 2)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return planted.write(tmp_path_factory.mktemp("planted"))


@pytest.fixture(scope="module")
def isa(folder):
    return hypernymy.build(folder / "pairs.tsv")


@pytest.fixture(scope="module")
def truth(isa, folder):
    return polysemy.ground_truth(isa, folder / "labels.tsv")


def test_textual_features(tmp_path):
    (tmp_path / "v.txt").write_text("hot 2 0\ndog 0 2\nfood 3 0\nsnack 0 1\nwiener 0 5\n")
    pairs = [("hot dog", "food"), ("hot dog", "snack"), ("hot dog", "zork"), ("wiener", "hot dog")]
    isa, _ = oracle.both(dict.fromkeys(pairs, 1))
    found = isa.textual(["hot dog", "food", "zork"], tmp_path / "v.txt")
    expected = [[4 / 20**0.5, 0.5**0.5, 0, 1, 1], [np.nan, 0.5**0.5, 0.5, 3, 0], [np.nan] * 5]
    np.testing.assert_allclose(found.matrix, expected, atol=1e-6)
    assert found.embedded.unknown_words == ("zork",)
    whole = isa.textual(None, tmp_path / "v.txt").matrix
    for terms in (["wiener"], ["zork", "food", "hot dog", "food"], []):
        some = isa.textual(terms, tmp_path / "v.txt").matrix
        np.testing.assert_allclose(some, whole[isa._index.ids(terms)], atol=1e-6)


def lines(odd, even):
    return "".join([*map(odd.format, ODD), *map(even.format, EVEN)])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("index.noun", "  1 The licence\n" + lines("{} n 2 1 @ 2 0 01 02\n", "{} n 1 0 1 0 03\n")),
        ("flags.csv", lines("1,{}\n", "0,{}\n")),
        ("words.csv", "Term;Ambiguous\n" + lines("{};TRUE\n", "{};no\n")),
    ],
    ids=["wordnet", "flags", "words"],
)
def test_every_form_of_labels_gives_the_same_truth(isa, truth, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    found = polysemy.ground_truth(isa, tmp_path / name)
    assert found.terms == truth.terms
    assert found.senses.tolist() == [1 + int(term[1:]) % 2 for term in found.terms]


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("pages.txt", "{}_(disambiguation)\n"),
        ("quoted.csv", '"{}"\n'),
        ("padded.csv", "{};;\n"),
        ("titles.txt", '{}\n"Weird Al" Yankovic\n'),
        (
            "pages.ttl",
            "<http://dbpedia.org/resource/{}> <p:p> <http://dbpedia.org/resource/w0> .\n",
        ),
    ],
)
def test_a_list_names_the_polysemous_terms(isa, truth, tmp_path, name, line):
    (tmp_path / name).write_text(lines(line, "").replace("w1", "W1"))
    assert polysemy.ground_truth(isa, tmp_path / name, monosemous=EVEN).terms == truth.terms
    assumed = polysemy.ground_truth(isa, tmp_path / name)
    assert sorted(np.array(assumed.terms)[assumed.polysemous]) == sorted(ODD)
    assert "unlisted terms stand in" in assumed.notes[0]


def test_a_truth_is_balanced_and_seeded(isa):
    labels = dict.fromkeys(ODD[:30], True) | dict.fromkeys(EVEN, False)
    assert polysemy.ground_truth(isa, labels).polysemous.tolist().count(False) == 30
    drawn = [polysemy.ground_truth(isa, labels, size=20, seed=seed).terms for seed in (1, 1, 2)]
    assert drawn[0] == drawn[1] != drawn[2]
    with pytest.raises(InputError, match="has 30 polysemous and 100 monosemous"):
        polysemy.ground_truth(isa, labels, size=100)


@pytest.mark.parametrize(("several", "one"), [(True, False), ("yes", "no"), (2, 0), (np.True_, 1)])
def test_each_kind_of_term_may_have_its_own_labels(isa, truth, several, one):
    found = polysemy.ground_truth(isa, dict.fromkeys(ODD, several), dict.fromkeys(EVEN, one))
    assert (found.terms, found.senses.tolist()) == (truth.terms, truth.senses.tolist())


@pytest.mark.parametrize("job", [polysemy.train, polysemy.cross_validate])
def test_too_many_terms_are_refused_before_any_work(isa, truth, monkeypatch, job):
    monkeypatch.setattr(ridge, "MOST_TERMS", 159)
    with pytest.raises(LimitError, match="up to 159 terms"):
        job(isa, truth, "never-opened.txt")


def test_too_little_memory_is_a_limit(isa, truth, folder, monkeypatch):
    monkeypatch.setattr(ridge.View, "similarity", lambda *_: np.empty(2**50))
    with pytest.raises(LimitError, match="200 terms do not fit in memory"):
        polysemy.train(isa, truth, folder / "vectors.txt")


def test_a_bad_label_is_named_by_its_line(isa, tmp_path):
    (tmp_path / "labels.csv").write_text("w1,2\nw2,perhaps\nw3,1\n")
    with pytest.raises(InputError, match="line 2"):
        polysemy.ground_truth(isa, tmp_path / "labels.csv")
    with pytest.raises(InputError, match="perhaps"):
        polysemy.ground_truth(isa, {"w1": 2, "w2": "perhaps"})


@given(st.lists(st.tuples(st.integers(-9, 9), st.booleans()), min_size=1))
def test_distance_correlation_equals_its_definition(rows):
    def centred(values):
        distances = np.abs(values[:, None] - values)
        return distances - distances.mean(0) - distances.mean(1)[:, None] + distances.mean()

    values, labels = np.array(rows, float).T
    a, b = centred(values), centred(labels)
    scale = np.sqrt((a * a).mean() * (b * b).mean())
    found = correlation.distance_correlation(values, labels > 0)
    assert found**2 == pytest.approx((a * b).mean() / scale if scale else 0, abs=1e-9)


def test_the_networks_gradient_is_the_slope_of_its_loss():
    model = network.Network(3, [(5, 0.0), (4, 0.0)], seed=1)
    rows = np.random.default_rng(0).normal(size=(9, 3))
    labels = rows[:, 0] > 0
    gradient, before, slopes = model.gradient(rows, labels), model.loss(rows, labels), []
    for index, value in enumerate(model.parameters.copy()):
        model.parameters[index] += 1e-4
        slopes.append((model.loss(rows, labels) - before) / 1e-4)
        model.parameters[index] = value
    np.testing.assert_allclose(gradient, slopes, atol=1e-3)


def test_table_2(isa, truth, folder, monkeypatch):
    monkeypatch.setattr(network, "_MOST_STEPS", 300)
    scores = polysemy.compare(isa, truth, folder / "vectors.txt", splits=1)
    assert len({(score.classifier, score.features) for score in scores}) == 12
    for score in scores:
        assert (score.f1.mean >= 0.89) == (score.classifier != "random"), score


def test_table_3(isa, truth, folder, monkeypatch):
    monkeypatch.setattr(network, "_MOST_STEPS", 200)
    rows = {row.feature: row for row in polysemy.associations(isa, truth, folder / "vectors.txt")}
    assert len(rows) == 6 + 3 + 6
    assert rows["v−+"].pearson > 0.8 > rows["W0"].distance_correlation
    assert rows["Gini"].pearson < 0
    assert rows["v+−"].distance_correlation == rows["v+−"].importance.mean == 0


def test_our_model_finds_what_was_planted_and_nothing_in_noise(isa, truth, folder):
    ours, by_word, by_graph = polysemy.cross_validate(isa, truth, folder / "vectors.txt")
    assert ours.f1.mean > 0.97 > by_graph.f1.mean > by_word.f1.mean
    noise = polysemy.GroundTruth(truth.terms, np.random.default_rng(0).permutation(truth.senses))
    assert polysemy.cross_validate(isa, noise, folder / "vectors.txt")[0].f1.mean < 0.6


@pytest.fixture(scope="module")
def model(isa, folder):
    truth = polysemy.ground_truth(isa, dict.fromkeys(ODD[1:], 2) | dict.fromkeys(EVEN[1:], 1))
    return polysemy.train(isa, truth, folder / "vectors.txt")


def test_a_saved_model_scores_any_term(isa, model, tmp_path):
    model.save(tmp_path / "model")
    terms = ["w0", "w1", "never seen", ""]
    scores = polysemy.load(tmp_path / "model").score(isa, terms)
    assert np.array_equal(scores, model.score(isa, terms))
    assert scores[0] < 0.1 < 0.9 < scores[1]
    assert np.isfinite([*scores, *model.score(isa, "zork")]).all()
    assert model.score(isa, []).shape == (0,)


def test_a_model_refuses_other_embeddings(model, tmp_path):
    model.save(tmp_path / "model")
    (tmp_path / "other.txt").write_text("w1 1 2 3 4 5 6\n")
    with pytest.raises(InputError, match=r"needs the embeddings .*vectors\.txt"):
        polysemy.load(tmp_path / "model", tmp_path / "other.txt")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sources": np.array([print], object)}, "not a polysemy model"),
        ({"coefficients": np.zeros(3)}, "not a polysemy model"),
        ({"sources": np.array(["someone/model"])}, "are not here"),
        ({"fcakg_polysemy": np.array(99)}, "version 99"),
    ],
)
def test_a_model_file_runs_no_code_and_downloads_nothing(model, tmp_path, change, message):
    model.save(path := tmp_path / "model.npz")
    assert zipfile.is_zipfile(path)
    with np.load(path) as saved:
        arrays = dict(saved) | change
    np.savez(path, **arrays)
    with pytest.raises(InputError, match=message):
        polysemy.load(path)
