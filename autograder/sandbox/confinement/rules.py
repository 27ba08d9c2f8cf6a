"""What a worker may touch: Landlock says which files, and seccomp which system calls."""

import errno
import fcntl
import os
from pathlib import Path

import numpy as np
import pyseccomp
from py_landlock import AccessFs, Landlock

# Anything else is refused, so there is no network, no new process and no signal.
_ALLOWED_CALLS = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 ftruncate fsync
    recvfrom sendto poll ppoll select pselect6
    stat fstat lstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    getdents64 getcwd chdir unlink unlinkat
    brk mmap munmap mremap mprotect madvise mbind
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall pause alarm setitimer
    futex rseq set_robust_list sched_yield sched_getaffinity
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    getpid getppid gettid getuid geteuid getgid getegid getrandom uname sysinfo exit exit_group
"""
_CLONE_THREAD = 0x10000
_PACKAGE_FOLDERS = ("site-packages", "dist-packages")


def restrict_files(standard_library: list[str], installed: list[Path], scratch: Path) -> None:
    """From now on, read only Python's own files, NumPy and `installed`. Write only in `scratch`."""
    rules = Landlock(strict=False)
    # Installed packages may hold the reference solutions, so they are left out.
    folders = [Path(folder) for folder in standard_library if Path(folder).is_dir()]
    readable = [p for f in folders for p in f.iterdir() if p.name not in _PACKAGE_FOLDERS]
    readable += [*Path(np.__file__).parents[1].glob("numpy*"), *installed]
    readable += [*_shared_libraries(), Path("/etc/ld.so.cache"), Path("/dev/urandom")]
    rules.add_path_rule(*folders, access=AccessFs.READ_DIR)
    rules.allow_read(*(path for path in readable if path.is_dir()))
    files = [path for path in readable if path.exists() and not path.is_dir()]
    rules.add_path_rule(*files, access=AccessFs.READ_FILE)
    writing = AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE
    rules.add_path_rule(os.devnull, access=writing)
    making = AccessFs.READ_DIR | AccessFs.MAKE_REG | AccessFs.REMOVE_FILE
    rules.add_path_rule(scratch, access=writing | making)
    rules.apply()


def system_call_filter() -> pyseccomp.SyscallFilter:
    rules = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EACCES))

    def allow(call: str, argument: int, mask: int, value: int) -> None:
        rules.add_rule(
            pyseccomp.ALLOW, call, pyseccomp.Arg(argument, pyseccomp.MASKED_EQ, mask, value)
        )

    for call in _ALLOWED_CALLS.split():
        rules.add_rule(pyseccomp.ALLOW, call)
    # Before Linux 6.2, Landlock lets a file that is opened for reading be emptied.
    allow("openat", 2, os.O_TRUNC, 0)
    for mode in (os.O_WRONLY, os.O_RDWR):
        allow("openat", 2, os.O_ACCMODE, mode)
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        allow("fcntl", 1, 2**32 - 1, command)
    # Threads are allowed. A filter cannot see clone3's flags; this error makes libc use clone.
    allow("clone", 0, _CLONE_THREAD, _CLONE_THREAD)
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "clone3")
    return rules


def _shared_libraries() -> list[Path]:
    """Where the C libraries are that the standard library may still need to load."""
    mapped = [
        line.split(maxsplit=5)[-1] for line in Path("/proc/self/maps").read_text().splitlines()
    ]
    folders = {Path(name).parent for name in mapped if Path(name).match("lib*.so*")}
    found: list[Path] = []
    for folder in folders:
        if not set(folder.parts).intersection(_PACKAGE_FOLDERS):
            holds_python = any(path.is_dir() for path in folder.glob("python[0-9]*"))
            found += folder.glob("*.so*") if holds_python else [folder]
    return found
