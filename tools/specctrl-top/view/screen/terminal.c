// SPDX-License-Identifier: GPL-2.0-only
#include "view/screen/terminal.h"

#include <curses.h>
#include <poll.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <term.h>
#include <termios.h>
#include <unistd.h>

#include "lib/fail.h"

/* Long enough for a key's sequence to cross a serial line, short enough for Esc to feel prompt. */
#define ESCAPE_MS 50

/* So many times running, input was promised and none came: the terminal is no longer ours. */
#define MAX_EMPTY_READS 16

/* Read in turn with the keys. Any other that would end us is caught, and ends us at once. */
static const int heard[] = { SIGINT, SIGTERM, SIGHUP, SIGTSTP, SIGCONT, SIGWINCH };
static const int harmless[] = { SIGCHLD, SIGURG, SIGTTIN, SIGTTOU, SIGTSTP, SIGCONT, SIGWINCH };

/* A serial console's TERM is a guess, and often knows fewer keys than the terminal sends. */
static const struct {
	const char *sequence;
	int key;
} usual_keys[] = {
	{ "\033[A", KEY_UP },	   { "\033[B", KEY_DOWN },   { "\033[C", KEY_RIGHT },
	{ "\033[D", KEY_LEFT },	   { "\033[5~", KEY_PPAGE }, { "\033[6~", KEY_NPAGE },
	{ "\033[H", KEY_HOME },	   { "\033OH", KEY_HOME },   { "\033[1~", KEY_HOME },
	{ "\033[F", KEY_END },	   { "\033OF", KEY_END },    { "\033[4~", KEY_END },
	{ "\033[Z", KEY_BTAB },	   { "\033OP", KEY_F(1) },   { "\033[11~", KEY_F(1) },
	{ "\033[21~", KEY_F(10) },
};

/* There is one terminal, and a signal handler has to find it. */
static struct {
	SCREEN *curses;
	WINDOW *keyboard; /* reading from stdscr would send it, however unfinished */
	volatile sig_atomic_t taken;
	struct termios callers_modes;
	char reset_sequence[256]; /* what endwin() would write, which a handler may not call */
	size_t farewell_length;

	sigset_t heard, callers_mask;
	int signal_fd, epoll_fd;
	int empty_reads;
} tty;

static int add_to_farewell(int c)
{
	if (tty.farewell_length < sizeof(tty.reset_sequence))
		tty.reset_sequence[tty.farewell_length++] = (char)c;
	return c;
}

static void compose_farewell(void)
{
	/* CAN abandons any sequence that the signal cut short. */
	const char *const parts[] = { "\030",	    exit_attribute_mode,
				      orig_pair,    tiparm(cursor_address, LINES - 1, 0),
				      clr_eol,	    cursor_normal,
				      keypad_local, exit_ca_mode };

	tty.farewell_length = 0;
	for_each_entry(part, parts)
		if (*part)
			tputs(*part, 1, add_to_farewell);
}

/* The handler has been reset, so the signal raised here does what it would have done. */
static void die(int signal)
{
	if (tty.taken) {
		tcsetattr(STDOUT_FILENO, TCSANOW, &tty.callers_modes);
		(void)!write(STDOUT_FILENO, tty.reset_sequence, tty.farewell_length);
	}
	raise(signal);
}

static bool does_default(int signal)
{
	struct sigaction action;

	return !sigaction(signal, NULL, &action) && action.sa_handler == SIG_DFL;
}

static void catch_fatal_signals(void)
{
	static char spare_stack[1 << 16]; /* an overflow leaves none */
	struct sigaction action = { .sa_handler = die, .sa_flags = SA_RESETHAND | SA_ONSTACK };
	sigset_t fatal;

	sigaltstack(&(stack_t){ .ss_sp = spare_stack, .ss_size = sizeof(spare_stack) }, NULL);
	sigfillset(&fatal);
	for_each_entry(signal, harmless)
		sigdelset(&fatal, *signal);
	for (int signal = 1; signal < NSIG; signal++)
		if (sigismember(&fatal, signal) == 1 && does_default(signal))
			sigaction(signal, &action, NULL);
}

static void listen_to(int fd)
{
	struct epoll_event event = { .events = EPOLLIN };

	if (fd < 0 || epoll_ctl(tty.epoll_fd, EPOLL_CTL_ADD, fd, &event))
		fail(EX_OSERR, "cannot listen for keys and signals: %m");
}

/* One that is ignored, as SIGHUP is under nohup, stays so. */
static void hear_signals(void)
{
	sigemptyset(&tty.heard);
	for_each_entry(signal, heard)
		if (does_default(*signal))
			sigaddset(&tty.heard, *signal);
	sigprocmask(SIG_BLOCK, &tty.heard, &tty.callers_mask);

	tty.epoll_fd = epoll_create1(EPOLL_CLOEXEC);
	listen_to(STDIN_FILENO);
	tty.signal_fd = signalfd(-1, &tty.heard, SFD_CLOEXEC | SFD_NONBLOCK);
	listen_to(tty.signal_fd);
}

static bool can_address_cursor(void)
{
	int error;
	bool can;

	if (setupterm(NULL, STDOUT_FILENO, &error) != OK)
		return false;
	can = cursor_address && clear_screen;
	del_curterm(cur_term);
	return can;
}

/* A job in the background is stopped here, where a signal can still end it. */
static void wait_for_foreground(void)
{
	tcdrain(STDOUT_FILENO);
	tcgetattr(STDOUT_FILENO, &tty.callers_modes);
}

static void give_back(void)
{
	if (tty.taken)
		endwin();
	tty.taken = false;
}

bool terminal_open(void)
{
	if (!can_address_cursor())
		return false;
	wait_for_foreground();
	hear_signals();
	catch_fatal_signals();

	tty.curses = must(newterm(NULL, stdout, stdin));
	if (sigismember(&tty.heard, SIGTSTP))
		signal(SIGTSTP, SIG_DFL); /* in place of ncurses's handler */
	compose_farewell();
	tty.taken = true;
	fail_after(give_back);

	cbreak();
	noecho();
	curs_set(0);
	tty.keyboard = must(newpad(1, 1));
	nodelay(tty.keyboard, true);
	keypad(tty.keyboard, true);
	set_escdelay(ESCAPE_MS);
	for_each_entry(usual, usual_keys)
		if (!key_defined(usual->sequence))
			define_key(usual->sequence, usual->key);
	return true;
}

/* The signals stay blocked: a second Ctrl-C should not cut short what the caller has left to do. */
void terminal_close(void)
{
	give_back();
	fail_after(NULL);
	delscreen(tty.curses);
	close(tty.signal_fd);
	close(tty.epoll_fd);
}

int terminal_fd(void)
{
	return tty.epoll_fd;
}

static void follow_size(void)
{
	struct winsize size;

	if (!ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) && size.ws_row && size.ws_col)
		resize_term(size.ws_row, size.ws_col);
	clearok(curscr, true);
	compose_farewell();
}

/* After SIGSTOP, which nobody can catch, the shell has had the terminal without our leave. */
static void take_again(bool stop_first)
{
	if (stop_first)
		give_back();
	tty.taken = false;
	sigprocmask(SIG_SETMASK, &tty.callers_mask, NULL);
	if (stop_first)
		raise(SIGTSTP);
	tcdrain(STDOUT_FILENO);
	sigprocmask(SIG_BLOCK, &tty.heard, NULL);

	tty.taken = true;
	if (!isendwin())
		endwin();
	follow_size();
	refresh();
}

/* Returns false for one that asks us to end. */
static bool follow_signals(void)
{
	struct signalfd_siginfo info;

	while (read(tty.signal_fd, &info, sizeof(info)) == sizeof(info)) {
		if (info.ssi_signo == SIGWINCH)
			follow_size();
		else if (info.ssi_signo == SIGTSTP || info.ssi_signo == SIGCONT)
			take_again(info.ssi_signo == SIGTSTP);
		else
			return false;
	}
	return true;
}

/* The rest of a sequence that we do not know must not be taken for keys. */
static bool skip_sequence(void)
{
	int key = wgetch(tty.keyboard);

	if (key != '[' && key != 'O') {
		if (key != ERR)
			ungetch(key);
		return false;
	}
	do
		key = wgetch(tty.keyboard);
	while (key >= ' ' && key < '@');
	return true;
}

int terminal_key(void)
{
	struct pollfd input = { STDIN_FILENO, POLLIN };
	int key;

	if (!follow_signals() || (poll(&input, 1, 0) > 0 && input.revents & ~POLLIN))
		return TERMINAL_GONE;
	do
		key = wgetch(tty.keyboard);
	while (key == KEY_ESCAPE && skip_sequence());

	tty.empty_reads = key == ERR && input.revents ? tty.empty_reads + 1 : 0;
	if (tty.empty_reads >= MAX_EMPTY_READS)
		return TERMINAL_GONE;
	if (key == '\r' || key == KEY_ENTER)
		return '\n';
	if (key == '\b' || key == 0x7f)
		return KEY_BACKSPACE;
	return key == ERR ? TERMINAL_NO_KEY : key;
}
