"""However the codes are cut, stopped and resumed, the arrays are those of one plain call."""

import threading
import time
from contextlib import contextmanager

import msgspec
import numpy as np
import pytest
from scipy import sparse

from gofast.core.index import take
from gofast.core.progress import Progress
from gofast.core.sparse import Rows
from gofast.features.selection import WordRanking
from gofast.svm import SolverSettings
from gofast.svm.running import Job, Resources, clear_checkpoints, solve_codes
from gofast.svm.running.blocks import deal, plan
from gofast.svm.selected import Selection, solve_selected

pytestmark = pytest.mark.usefixtures("small_blocks")


class Listener(Progress):
    def __init__(self, on_advance=lambda finished: None):
        self.notes, self.total, self.on_advance = [], 0, on_advance

    @contextmanager
    def step(self, name, total=None):
        self.total = total
        yield self.on_advance

    def note(self, message):
        self.notes.append(message)


def solve(case, selection=None, tuning_documents=None, **resources):
    return solve_codes(Job(case.X, case.settings, selection, tuning_documents), case.positives, Resources(**resources))


@pytest.mark.parametrize("threads", [1, 3, 200])
def test_blocks_give_the_arrays_of_one_call(case, threads):
    counts = []
    case.check(solve(case, threads=threads, progress=Listener(counts.append)))
    assert counts == sorted(counts)
    assert counts[-1] == 90


@pytest.mark.parametrize(("workers", "sizes"), [(1, [8] * 6), (2, [8] * 4 + [2] * 8), (12, [2] * 24), (99, [1] * 48)])
def test_several_workers_end_on_small_blocks(case, workers, sizes):
    blocks = plan(np.arange(48), case.positives, workers)
    assert list(map(len, blocks)) == sizes
    assert sorted(np.concatenate(blocks)) == list(range(48))


def test_the_commonest_codes_are_dealt_in_teams(case):
    sizes = np.diff(case.positives.starts)
    first, second = (sizes[hand].tolist() for hand in deal(np.arange(90), case.positives, 2))
    assert first[:16] + second[:16] + first[16:32] == sorted(sizes, reverse=True)[:48]


def test_no_codes_give_no_models(case):
    solved = solve_codes(Job(case.X, case.settings), take(case.positives, []), Resources())
    assert solved.models.weights.shape == (0, 300)


def test_alphas_can_be_kept_for_some_documents_only(case):
    wanted = np.arange(400) % 3 == 0
    held_out = solve(case, tuning_documents=wanted).held_out
    np.testing.assert_array_equal(held_out.to_scipy().toarray(), case.expected.held_out.to_scipy().toarray() * wanted)


def test_resuming_solves_only_what_is_missing_or_damaged(case, tmp_path):
    solve(case, checkpoints=tmp_path, threads=1)
    gone, cut, flipped, *_ = sorted(tmp_path.iterdir())
    gone.unlink()
    cut.write_bytes(cut.read_bytes()[:-70])
    content = bytearray(flipped.read_bytes())
    content[len(content) // 2 : len(content) // 2 + 65] = b"\xff" * 65  # More than any padding.
    flipped.write_bytes(content)
    heard = Listener()
    case.check(solve(case, checkpoints=tmp_path, threads=2, progress=heard))
    assert 3 * 7 <= heard.total <= 3 * 8
    assert sum("is damaged" in note for note in heard.notes) == 2
    assert f"resuming: {90 - heard.total} of 90" in heard.notes[-1]


def test_overlapping_blocks_of_two_runs_are_not_joined_twice(case, tmp_path):
    solve(case, checkpoints=tmp_path / "a", threads=1)
    solve(case, checkpoints=tmp_path / "b", threads=5)
    for path in sorted((tmp_path / "b").iterdir())[::2]:
        path.replace(tmp_path / "a" / path.name)
    case.check(solve(case, checkpoints=tmp_path / "a"))


@pytest.mark.parametrize("change", ["value", "label", "setting", "held_out", "selection"])
def test_changed_data_or_settings_reuse_nothing(case, tmp_path, change):
    solve(case, checkpoints=tmp_path)
    X, positives, settings, heard = case.X, case.positives, case.settings, Listener()
    if change == "value":
        X = X._replace(values=np.r_[X.values[:-1], np.float32(9)])
    elif change == "label":
        positives = positives.keep(np.arange(len(positives.columns)) != 5)
    elif change == "setting":
        settings = msgspec.structs.replace(settings, tol=2e-3)
    wanted = np.arange(400) < 9 if change == "held_out" else None
    selection = Selection("z", 9) if change == "selection" else None
    solve_codes(Job(X, settings, selection, wanted), positives, Resources(checkpoints=tmp_path, progress=heard))
    assert heard.total == 90
    assert heard.notes[0].startswith("starting afresh")


@pytest.mark.parametrize(("part", "other"), [("_core_digest", "0123"), ("instruction_set", "sve")])
def test_blocks_from_another_solver_or_instruction_set_are_not_reused(case, tmp_path, monkeypatch, part, other):
    with monkeypatch.context() as patch:
        patch.setattr(f"gofast.core.build_id.{part}", lambda: other)
        solve(case, checkpoints=tmp_path)
    heard = Listener()
    case.check(solve(case, checkpoints=tmp_path, progress=heard))
    [note] = heard.notes
    assert heard.total == 90
    assert note.startswith("starting afresh") and other in note


@pytest.mark.parametrize("statistic", ["chi2", "z"])
def test_codes_with_words_of_their_own_resume_to_the_arrays_of_one_call(case, tmp_path, statistic):
    ranking = WordRanking(case.X)
    words = [ranking.best(statistic, take(case.positives, [code]).columns, 20) for code in range(90)]
    expected, _ = solve_selected(case.X, case.positives, words, case.settings)
    solve(case, selection=Selection(statistic, 20), checkpoints=tmp_path, threads=1)
    min(tmp_path.iterdir()).unlink()
    heard = Listener()
    found = solve(case, selection=Selection(statistic, 20), checkpoints=tmp_path, threads=2, progress=heard).models
    assert 0 < heard.total <= 8
    np.testing.assert_equal([*found.rows, found.intercepts], [*expected.rows, expected.intercepts])


def test_clearing_spares_other_files(case, tmp_path):
    solve(case, checkpoints=tmp_path / "blocks")
    (tmp_path / "blocks/.x.gofast-block.0000.partial").touch()
    (tmp_path / "blocks/notes.txt").touch()
    clear_checkpoints(tmp_path / "blocks")
    assert [path.name for path in (tmp_path / "blocks").iterdir()] == ["notes.txt"]


def test_an_interrupt_stops_the_blocks_under_way(monkeypatch):
    monkeypatch.setattr("gofast.svm.running.blocks.BLOCK_CODES", 10_000)
    random = np.random.default_rng(0)
    X = Rows.of(sparse.random_array((5000, 500), density=0.05, rng=random))
    positives = Rows.of(sparse.random_array((4000, 5000), density=0.1, rng=random))  # Minutes of work.
    ended, solve_block, before = [], Job.solve, threading.active_count()
    monkeypatch.setattr(Job, "solve", lambda *arguments: ended.append(solve_block(*arguments)))

    def interrupt(finished):
        raise KeyboardInterrupt

    start = time.process_time()
    with pytest.raises(KeyboardInterrupt):
        solve_codes(Job(X, SolverSettings()), positives, Resources(2, Listener(interrupt)))
    assert time.process_time() - start < 2
    assert not ended
    assert threading.active_count() == before
