import os
from functools import partial

import crew_jobs
import psutil
import pytest

from ifc2sheets.gni import build
from ifc2sheets.gni.building import helpers
from ifc2sheets.runtime import crew as crew_module
from ifc2sheets.runtime.crew import Crew
from ifc2sheets.runtime.isolation import NO_LIMITS, return_worker, take_worker


@pytest.mark.parametrize("elsewhere", ["return", "crash", "raise"])
def test_a_helper_does_a_job_and_one_that_it_fails_is_done_here(tmp_path, elsewhere):
    crew, reports = Crew(2, 1, "crew_jobs"), []
    first = crew.submit(crew_jobs.wait_for, tmp_path / "left")
    second = crew.submit(crew_jobs.leave, tmp_path / "left", os.getpid(), elsewhere)
    crew.work(partial(reports.append, None))
    assert (first.result(), len(reports)) == (os.getpid(), 2)
    assert (second.result() == os.getpid()) == (elsewhere != "return")


def test_an_error_ends_the_work_and_a_helper_that_is_busy(tmp_path):
    crew = Crew(2, 1, "crew_jobs")
    crew.submit(crew_jobs.fail_after, tmp_path / "left")
    crew.submit(crew_jobs.leave, tmp_path / "left", os.getpid(), "hang")
    crew.submit((tmp_path / "late").touch)
    with pytest.raises(ValueError, match="at fault"):
        crew.work(int)
    running = [each for each in psutil.Process().children() if str(each.pid) == (tmp_path / "left").read_text()]
    assert not psutil.wait_procs(running, 30)[1]
    assert not (tmp_path / "late").exists()


def test_nothing_waits_for_a_helper_that_never_gets_ready():
    crew = Crew(3, 1, "signal:pause")
    squares = [crew.submit(pow, number, 2) for number in range(50)]
    crew.work(int)
    assert [each.result() for each in squares] == [number**2 for number in range(50)]


def test_a_building_has_the_same_bytes_when_a_helper_draws_some_of_its_views(house, tmp_path, monkeypatch, request):
    monkeypatch.setenv("IFC2SHEETS_THREADS", "2")
    monkeypatch.setattr(helpers, "SMALLEST_HELPED_FILE", 0)
    warm = take_worker(helpers.HELPER_PRELOAD)
    warm.call(os.getpid, limits=NO_LIMITS)
    return_worker(warm, crew_module.MOST_HELPERS)
    done_here, do = [], Crew._do
    monkeypatch.setattr(Crew, "_do", lambda crew, number: (done_here.append(number), do(crew, number)))
    monkeypatch.chdir(tmp_path)
    built = build(request.config.rootpath / "examples" / "house.ifc", "house")
    assert (built.path / "lock.json").read_bytes() == (house.path / "lock.json").read_bytes()
    assert len(done_here) < len(built.building.drawings)
    assert warm.resident_bytes()  # it was not stopped for failing a job
