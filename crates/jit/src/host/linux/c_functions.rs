//! What the runtime has to know about particular names of C's library, after glibc 2.36.

use crate::host::instance::Retention;

/// Callbacks that end before their function does, as in `qsort`, need no entry. Nor do exit
/// handlers and threads, which the stand-ins keep track of.
pub(super) fn retention(name: &str) -> Retention {
    match name {
        // Through `dlsym` the program reaches anything, and no stand-in sees it.
        "makecontext" | "swapcontext" | "setcontext" | "dlsym" | "dlvsym" => Retention::Stacks,

        // Signal handlers, and the timers for which the runtime installs one
        "signal" | "bsd_signal" | "ssignal" | "sysv_signal" | "__sysv_signal" | "sigset"
        | "sigaction" | "__sigaction" | "alarm" | "ualarm" | "setitimer"
        // Threads that C's library does not know of, and whatever else the kernel offers
        | "clone" | "__clone" | "syscall"
        // Notifications with `SIGEV_THREAD`, and buffers that other threads fill
        | "timer_create" | "mq_notify" | "getaddrinfo_a" | "aio_read" | "aio_read64" | "aio_write"
        | "aio_write64" | "aio_fsync" | "aio_fsync64" | "lio_listio" | "lio_listio64"
        // What runs when a thread ends, or the process forks
        | "pthread_key_create" | "__pthread_key_create" | "tss_create" | "__cxa_thread_atexit_impl"
        | "pthread_atfork" | "__pthread_atfork" | "__register_atfork"
        // Hooks of the library's own functions
        | "fopencookie" | "register_printf_function" | "register_printf_specifier"
        | "register_printf_type" | "mcheck" | "mcheck_pedantic" | "error_print_progname"
        | "obstack_alloc_failed_handler" | "argp_program_version_hook" => Retention::Code,

        // The environment, and other strings that are not copied
        "putenv" | "environ" | "_environ" | "__environ" | "openlog" | "addseverity" | "tzname"
        | "__tzname" | "program_invocation_name" | "program_invocation_short_name" | "__progname"
        | "__progname_full" | "argp_program_version" | "argp_program_bug_address" | "rexecoptions"
        // It compares the next call's file name with this one's.
        | "error_one_per_line"
        // The buffers of streams, which `exit` flushes
        | "setbuf" | "setbuffer" | "setvbuf" | "_IO_setbuffer" | "_IO_setvbuf" | "fmemopen"
        | "open_memstream" | "open_wmemstream"
        // State that the next call goes on from
        | "strtok" | "getopt" | "__posix_getopt" | "getopt_long" | "getopt_long_only" | "optarg"
        | "initstate" | "setstate" | "hsearch"
        // Memory that the kernel or the thread library goes on using
        | "sigstack" | "profil" | "sprofil" | "vmsplice" | "prctl"
        | "pthread_attr_setstack" | "pthread_attr_setstackaddr" | "pthread_mutexattr_setrobust"
        // The next owner of the pages could not write to them.
        | "mprotect" | "pkey_mprotect" => Retention::Data,

        _ => Retention::Nothing,
    }
}

/// The same for C++'s library, where any object may have virtual functions.
pub(super) fn cpp_retention(name: &str) -> Retention {
    const NEW_AND_DELETE: [&str; 4] = ["_Znw", "_Zna", "_Zdl", "_Zda"];
    match name {
        "__gxx_personality_v0" => Retention::Nothing,
        _ if NEW_AND_DELETE.iter().any(|stem| name.starts_with(stem)) => Retention::Nothing,
        _ => Retention::Code,
    }
}

/// Whether the function may return with another rounding mode or other exception masks.
#[rustfmt::skip]
pub(super) fn changes_float_mode(name: &str) -> bool {
    matches!(
        name,
        "fesetround" | "fesetenv" | "fesetmode" | "feupdateenv" | "feholdexcept" | "feenableexcept"
        | "fedisableexcept" | "setcontext" | "swapcontext" | "dlsym" | "dlvsym"
    )
}

/// Whether the function may return more than once, and so needs its caller's own frame to return
/// to.
pub(super) fn needs_callers_frame(name: &str) -> bool {
    matches!(
        name,
        "setjmp" | "_setjmp" | "__sigsetjmp" | "getcontext" | "swapcontext" | "vfork" | "__vfork"
    )
}

/// Whether a signal ends the function's wait even under `SA_RESTART`, as signal(7) lists them. The
/// calls on sockets do so if the socket has a time limit. None calls back, and none takes more than
/// six arguments, all of them integers or pointers.
#[rustfmt::skip]
pub(super) fn may_sleep(name: &str) -> bool {
    matches!(
        name,
        "sleep" | "usleep" | "nanosleep" | "clock_nanosleep" | "thrd_sleep" | "pause" | "sigsuspend"
        | "sigwait" | "sigtimedwait" | "sigwaitinfo" | "poll" | "__poll_chk" | "ppoll"
        | "__ppoll_chk" | "select" | "pselect" | "epoll_wait" | "epoll_pwait" | "epoll_pwait2"
        | "msgrcv" | "msgsnd" | "semop" | "semtimedop" | "sem_timedwait" | "sem_clockwait"
        | "aio_suspend" | "accept" | "accept4" | "connect" | "recv" | "__recv_chk" | "recvfrom"
        | "recvmsg" | "recvmmsg" | "send" | "sendto" | "sendmsg" | "sendmmsg" | "read"
        | "__read_chk" | "readv" | "write" | "writev"
    )
}
