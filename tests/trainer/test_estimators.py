import pickle

import numpy as np
import pytest
from imblearn.pipeline import make_pipeline
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

from trainer import Augmenter, Classifier
from trainer.generators import SOURCES


@pytest.mark.parametrize("generator", SOURCES)
def test_every_generator_learns_its_classes_from_less_than_one_batch(generator, made_up_table):
    table = made_up_table(people=24, signal=4)
    real = 500 + 10 * table.values
    values, labels = Augmenter(generator, rounds=7).fit_resample(real, table.labels)
    assert np.array_equal(values[:24], real, equal_nan=True)
    assert labels.tolist() == table.labels.tolist() * 8
    assert np.array_equal(np.isnan(values), np.tile(np.isnan(real), (8, 1)))
    new, ill = values[24:, :2], labels[24:] == "ND"
    assert new.mean() == pytest.approx(real[:, :2].mean(), abs=3)
    assert 15 < new[ill].mean() - new[~ill].mean() < 50  # of 40, which a VAE shrinks
    assert np.array_equal(new[:24], new[24:48]) == (generator == "copies")
    again, _ = Augmenter(generator, rounds=7).fit_resample(real, table.labels)
    assert np.array_equal(again, values, equal_nan=True)


def test_a_generator_in_a_pipeline(table):
    pipeline = make_pipeline(SimpleImputer(), Augmenter("vae", rounds=7), LogisticRegression())
    assert cross_val_score(pipeline, table.values, table.labels, cv=3).mean() > 0.7


def test_data_frames_come_back_as_data_frames(table):
    pandas = pytest.importorskip("pandas")
    frame, labels = pandas.DataFrame(table.values, columns=table.features), pandas.Series(table.labels, name="label")
    values, more = Augmenter("noise").fit_resample(frame, labels)
    assert (tuple(values.columns), more.name, len(values), len(more)) == (table.features, "label", 120, 120)


@pytest.mark.parametrize("method", ["default", "vae-gated"])
def test_the_classifier_follows_scikit_learn(table, method):
    assert cross_val_score(Classifier(method), table.values, table.labels, cv=3, scoring="f1_macro").mean() > 0.65
    fitted = pickle.loads(pickle.dumps(clone(Classifier(method)).fit(table.values, table.labels)))
    assert set(fitted.predict(table.values)) == {"HC", "ND"}
    with pytest.raises(ValueError, match="12 features"):
        fitted.predict(table.values[:, :5])


def test_sets_cover_each_class_and_probabilities_follow_an_unbalanced_mix(made_up_table):
    def unbalanced(people, seed):
        table = made_up_table(people, signal=1, seed=seed)
        return table.take(np.arange(people) % 6 % 2 * (np.arange(people) % 6 != 1) == 0)

    fresh, covered, stated = unbalanced(1500, 99), [], []
    for seed in range(4):
        table = unbalanced(120, seed)
        fitted = Classifier().fit(table.values, table.labels)
        sets = fitted.predict_set(fresh.values)
        covered.append([sets[fresh.labels == name, label].mean() for label, name in enumerate(fitted.classes_)])
        stated.append(fitted.predict_proba(fresh.values)[:, 1].mean())
    assert np.mean(covered, axis=0) == pytest.approx([0.92, 0.92], abs=0.06)
    assert np.mean(stated) == pytest.approx(0.25, abs=0.05)


@pytest.mark.parametrize("wrong", [Classifier("forest"), Augmenter("gan"), Augmenter(rounds=0)])
def test_a_wrong_parameter_is_named(table, wrong):
    with pytest.raises(ValueError, match=r"'forest'|'gan'|rounds"):
        wrong.fit(table.values, table.labels)
