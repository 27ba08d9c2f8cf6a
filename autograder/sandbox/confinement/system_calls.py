"""The system calls that a worker may make. None of them opens, makes or changes a file by name."""

import ctypes
import errno
import fcntl
import mmap
from collections.abc import Callable
from tempfile import TemporaryFile

import pyseccomp

# Anything else is refused, so there is also no network, no new process and no signal.
_ALLOWED = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 ftruncate fsync memfd_create
    poll ppoll select pselect6
    stat fstat lstat newfstatat statx access faccessat faccessat2 readlink readlinkat getcwd chdir
    brk munmap mremap mprotect madvise mbind
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall pause alarm setitimer
    futex rseq set_robust_list sched_yield sched_getaffinity
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    getpid getppid gettid getuid geteuid getgid getegid getrandom uname sysinfo exit exit_group
"""
_CLONE_THREAD = 0x10000
_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, _PR_SET_NO_NEW_PRIVS = 22, 2, 38
_INSTRUCTION_BYTES = 8


class _FilterProgram(ctypes.Structure):
    """The kernel's `sock_fprog`."""

    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def compile_filter() -> Callable[[], None]:
    """Returns a function that confines the process that calls it. The probe shows if it did."""
    with TemporaryFile() as file:  # libseccomp's own `load` would compile it again in each worker.
        _rules().export_bpf(file)
        file.seek(0)
        instructions = file.read()
    program = _FilterProgram(len(instructions) // _INSTRUCTION_BYTES, instructions)
    prctl = ctypes.CDLL(None).prctl
    prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]

    def confine() -> None:
        prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        if prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(program), 0, 0):
            raise OSError("the kernel refused the filter")

    return confine


def _rules() -> pyseccomp.SyscallFilter:
    rules = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EACCES))

    def allow_if(call: str, argument: int, mask: int, value: int) -> None:
        condition = pyseccomp.Arg(argument, pyseccomp.MASKED_EQ, mask, value)
        rules.add_rule(pyseccomp.ALLOW, call, condition)

    for call in _ALLOWED.split():
        rules.add_rule(pyseccomp.ALLOW, call)
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        allow_if("fcntl", 1, 2**32 - 1, command)
    # One mapped page of anything else would keep the whole of it alive, past the memory limit.
    allow_if("mmap", 3, mmap.MAP_SHARED | mmap.MAP_ANONYMOUS, mmap.MAP_ANONYMOUS)
    # Threads are allowed. A filter cannot see clone3's flags; this error makes libc use clone.
    allow_if("clone", 0, _CLONE_THREAD, _CLONE_THREAD)
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "clone3")
    return rules
