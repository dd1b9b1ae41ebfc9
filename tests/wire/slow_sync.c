/* Preloaded into the bot: each disk sync takes 20 ms longer, and adds a byte to the file "syncs". */
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

static int slowly(long call, int file) {
    int tally = open("syncs", O_WRONLY | O_APPEND | O_CREAT, 0600);
    if (write(tally, ".", 1) == 1) usleep(20000);
    close(tally);
    return syscall(call, file);
}

int fsync(int file) { return slowly(SYS_fsync, file); }
int fdatasync(int file) { return slowly(SYS_fdatasync, file); }
