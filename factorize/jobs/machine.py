"""How many worker processes this machine has room for."""

import sys
from pathlib import Path

from factorize.jobs.settings import MAX_JOBS

_OWN_CGROUPS = Path("/proc/self/cgroup")
_CGROUP_ROOT = Path("/sys/fs/cgroup")
_MOST_PROCESSES = 61 if sys.platform == "win32" else MAX_JOBS  # Windows can wait for no more


def usable_cores(gigabytes_each: float) -> int:
    """Count the cores that this process may use, less those whose worker would not fit in memory.

    Room for one more is kept for the main process.
    """
    import joblib
    import psutil

    memory = min([psutil.virtual_memory().available, *_memory_limits()])
    fitting = int(memory / (gigabytes_each * 1e9)) - 1
    # Unlike `os.cpu_count`, joblib heeds a container's quota and the process's affinity.
    return max(1, min(joblib.cpu_count(), fitting, _MOST_PROCESSES))


def _memory_limits() -> list[int]:
    """Read the limits in bytes that Docker, Kubernetes or Slurm put on this process, on Linux."""
    if not _OWN_CGROUPS.exists():
        return []
    files = []
    for line in _OWN_CGROUPS.read_text().splitlines():
        _, controllers, name = line.split(":", 2)
        group = Path(name.lstrip("/"))
        for level in (group, *group.parents):  # a limit holds for every group below it
            if not controllers:  # version 2 of cgroups
                files.append(_CGROUP_ROOT / level / "memory.max")
            elif "memory" in controllers.split(","):
                files.append(_CGROUP_ROOT / "memory" / level / "memory.limit_in_bytes")
    limits = [file.read_text().strip() for file in files if file.is_file()]
    return [int(limit) for limit in limits if limit != "max"]
