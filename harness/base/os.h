/* What differs between operating systems and is not in libuv: os_linux.c and os_windows.c. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#ifdef _MSC_VER
#define THREAD_LOCAL __declspec(thread)
#else
#define THREAD_LOCAL _Thread_local
#endif

extern const char os_program_suffix[];

/* The variable that lists the folders searched for libraries, or NULL if it cannot replace the driver. */
extern const char *const os_library_variable;

/* Lets child processes load libraries from a folder, where their own files cannot say so. */
void os_find_libraries_in(const char *folder);

/* What the scheduler has done with the calling thread so far. Counts that the system lacks stay 0. */
struct thread_usage {
    uint64_t cpu_ns, sleeps, preemptions;
};
struct thread_usage os_thread_usage(void);

void os_yield(void);

/* Binary standard streams, UTF-8 on the console, and no dialog, core file or SIGPIPE. */
void os_start(void);

/* A second stream to where standard output goes now. */
FILE *os_duplicate_stdout(void);

/* All zeros while it is not held. */
struct lock {
    bool held;
    int file;
    void *mutex;
};

enum sharing { ALONE, SHARED };

/* Waits for the machine-wide lock `name`, which the process then has until os_unlock or its end. Windows
 * shares none. */
bool os_lock(struct lock *lock, const char *name, enum sharing sharing);
void os_unlock(struct lock *lock);

/* The name of the signal that ended a process, or NULL if it exited. */
const char *os_signal_name(int64_t status, int signal);

/* "Ubuntu 24.04" */
const char *os_name(void);

/* "Linux", "WSL", "WDDM" or "TCC" */
const char *os_driver_model(bool tcc);

/* The file and version of the user-mode driver in this process, and the kernel driver's version; or NULL. */
const char *os_driver_path(void);
const char *os_driver_version(void);
const char *os_kernel_driver_version(void);

/* A function of cuBLAS, if the process has loaded that library. */
typedef void (*any_function)(void);
any_function os_cublas_function(const char *name);

/* The program's arguments in UTF-8. */
char **os_arguments(char **arguments);
