"""How many worker processes this machine has room for."""

import math
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from factorize.jobs.settings import MAX_JOBS

_OWN_CGROUPS = Path("/proc/self/cgroup")
_CGROUP_ROOT = Path("/sys/fs/cgroup")
_MOST_PROCESSES = 61 if sys.platform == "win32" else MAX_JOBS  # Windows can wait for no more


def usable_cores(gigabytes_each: float) -> int:
    """Count the cores that this process may use, less those whose worker would not fit in memory.

    Room for one more is kept for the main process.
    """
    import psutil

    memory = min([psutil.virtual_memory().available, *_memory_limits()])
    fitting = int(memory / (gigabytes_each * 1e9)) - 1
    return max(1, min(allowed_cores(), fitting, _MOST_PROCESSES))


def allowed_cores() -> int:
    """Count the cores that the machine, a container and Slurm allow this process."""
    import joblib

    # joblib heeds the process's affinity, but of the cgroups' quotas only the topmost.
    limits = [joblib.cpu_count(), *_cpu_quotas()]
    # Slurm sets this if the job asked for cores, though not every cluster holds the job to them.
    requested = os.environ.get("SLURM_CPUS_PER_TASK", "")
    if requested.isdecimal() and int(requested) > 0:
        limits.append(int(requested))
    return min(limits)


def _cpu_quotas() -> Iterator[int]:
    """Give each quota in cores, rounded up. A quota is the CPU time allowed in each period."""
    for group in _cgroups("cpu"):
        version_2 = _values(group / "cpu.max")
        version_1 = _values(group / "cpu.cfs_quota_us") + _values(group / "cpu.cfs_period_us")
        match version_2 or version_1:
            case [quota, period] if quota.isdecimal():  # "max" and "-1" mean no limit
                yield math.ceil(int(quota) / int(period))


def _memory_limits() -> Iterator[int]:
    """Give each limit in bytes."""
    for group in _cgroups("memory"):
        limits = _values(group / "memory.max") or _values(group / "memory.limit_in_bytes")
        yield from (int(limit) for limit in limits if limit != "max")


def _cgroups(controller: str) -> Iterator[Path]:
    """Give the folders through which Docker, Kubernetes or Slurm limit this process, on Linux.

    These are its own group and all above it, since a limit holds for every group below.
    """
    if not _OWN_CGROUPS.exists():
        return
    for line in _OWN_CGROUPS.read_text().splitlines():
        _, controllers, name = line.split(":", 2)
        if not controllers:  # version 2 has one tree for all controllers
            tree = _CGROUP_ROOT
        elif controller in controllers.split(","):
            tree = _CGROUP_ROOT / controller
        else:
            continue
        group = Path(name.lstrip("/"))
        yield from (tree / level for level in (group, *group.parents))


def _values(file: Path) -> list[str]:
    try:
        return file.read_text().split()
    except OSError:  # the group has no such file, or a container hides it
        return []
