"""The default number of workers, on a mock machine of 64 cores."""

import sys
from types import SimpleNamespace

import pytest

from factorize.errors import FactorizeError
from factorize.jobs import machine
from factorize.labelling.classifier.features.encoder import Encoder


@pytest.fixture(autouse=True)
def cgroups(tmp_path, monkeypatch):
    """Call it with the process's groups, and the files under /sys/fs/cgroup."""
    monkeypatch.setattr("joblib.cpu_count", lambda: 64)
    monkeypatch.setattr(machine, "_CGROUP_ROOT", tmp_path)
    monkeypatch.setattr(machine, "_OWN_CGROUPS", tmp_path / "own")
    monkeypatch.delenv("SLURM_CPUS_PER_TASK", raising=False)

    def write(own, files):
        for name, content in {"own": own, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{content}\n")

    return write


@pytest.mark.parametrize(
    ("value", "cores"), [("4", 4), ("1", 1), ("128", 64), ("", 64), ("0", 64), ("many", 64)]
)
def test_slurms_cores_limit_the_workers(monkeypatch, value, cores):
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", value)
    assert machine.usable_cores(1e-6) == cores


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    ("quotas", "cores"),
    [
        ({"job": None, "job/step": 200_000}, 4),
        ({"job": 150_000, "job/step": None}, 3),
        ({"job": 400_000, "job/step": 125_000}, 3),
        ({"job/step": 10_000}, 1),
        ({".": 100_000}, 2),  # a container that sees its own group as the root
        ({"job": None, "other": 50_000}, 64),
    ],
)
def test_the_least_quota_of_a_group_and_its_parents_counts(cgroups, version, quotas, cores):
    for group, quota in quotas.items():
        if version == 2:
            cgroups("0::/job/step", {f"{group}/cpu.max": f"{quota or 'max'} 50000"})
        else:
            files = {"cpu.cfs_quota_us": quota or -1, "cpu.cfs_period_us": 50_000}
            own = "3:cpuset:/other\n2:cpu,cpuacct:/job/step\n0::/"
            cgroups(own, {f"cpu/{group}/{name}": value for name, value in files.items()})
    assert machine.usable_cores(1e-6) == cores


@pytest.mark.parametrize(
    ("own", "file"),
    [("0::/job/step", "job/memory.max"), ("4:memory:/job", "memory/memory.limit_in_bytes")],
)
def test_a_containers_memory_limits_the_workers(cgroups, own, file):
    cgroups(own, {file: 40_000_000})
    assert machine.usable_cores(0.01) == 3
    assert machine.usable_cores(1) == 1
    cgroups(own, {file: "max"})
    assert machine.usable_cores(1e-6) == 64


@pytest.mark.parametrize(("threads", "expected"), [(64, 4), (1, 1)])
def test_the_encoder_keeps_to_the_allowed_cores(tmp_path, monkeypatch, threads, expected):
    counts = [threads]
    torch = SimpleNamespace(get_num_threads=lambda: counts[-1], set_num_threads=counts.append)
    monkeypatch.setitem(sys.modules, "torch", torch)
    monkeypatch.setitem(sys.modules, "transformers", SimpleNamespace())
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "4")
    with pytest.raises(FactorizeError, match="it holds no config"):
        Encoder(str(tmp_path))
    assert counts[-1] == expected
