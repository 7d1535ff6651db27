package nodecache

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/loam-operator/loam/internal/runner/fastpath"
)

const (
	supervisorRole = "supervisor"
	clientRole     = "client"
	// exitFailed says that there is no schema, and that nothing of the provider still runs. A panic exits with 2.
	exitFailed = 3

	maxThreads = 256
)

// RunSandbox is one of a Sandbox's processes, and returns its exit code. args follow SandboxCommand.
func RunSandbox(args []string) int {
	// The agent stops reading an answer that is too long, which must not end the supervisor.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	if err := playRole(args); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return exitFailed
	}
	return 0
}

func playRole(args []string) error {
	var sandbox Sandbox
	if len(args) != 3 || json.Unmarshal([]byte(args[1]), &sandbox) != nil {
		return errors.New("only the node cache's agent calls " + SandboxCommand)
	}
	if args[0] == supervisorRole {
		return sandbox.supervise(args[2])
	}
	return sandbox.askProvider(args[2])
}

func (s *Sandbox) supervise(program string) error {
	// no_new_privs belongs to a thread, and passes to the processes that it starts.
	runtime.LockOSThread()
	if err := errors.Join(unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		cancel()
	}()
	client := s.command(ctx, clientRole, program)
	client.Stdout = os.Stdout
	client.Stderr = os.Stderr
	client.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if s.User != 0 {
		// Leaving root drops every capability.
		client.SysProcAttr.Credential = &syscall.Credential{Uid: uint32(s.User), Gid: uint32(s.User)}
	}
	err := client.Run()
	killDescendants()
	if s.User != 0 {
		// The agent's root has no capability to enter another user's folders.
		if dropped := syscall.Setuid(s.User); dropped != nil {
			return errors.Join(err, dropped)
		}
	}
	return errors.Join(err, emptyFolder(s.Dir))
}

// askProvider limits itself, and so the provider, and prints the schema file.
func (s *Sandbox) askProvider(program string) error {
	err := errors.Join(
		emptyFolder(s.Dir),
		os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0),
		limit(unix.RLIMIT_DATA, s.MaxMemory),
		limit(unix.RLIMIT_CORE, 0),
	)
	if s.User != 0 {
		// This limit counts all of a user's threads.
		err = errors.Join(err, limit(unix.RLIMIT_NPROC, maxThreads))
	}
	if err != nil {
		return err
	}
	schema, err := fastpath.Describe(context.Background(), fastpath.Launch{Program: program, Dir: s.Dir, Env: os.Environ()})
	if err != nil {
		return err
	}
	_, err = os.Stdout.Write(schema)
	return err
}

func limit(resource int, most uint64) error {
	return unix.Setrlimit(resource, &unix.Rlimit{Cur: most, Max: most})
}

// killDescendants returns once the kernel says that this process has no child. It adopts every orphan, so none is left then.
func killDescendants() {
	var killed []int
	for !errors.Is(unix.Waitid(unix.P_ALL, 0, new(unix.Siginfo), unix.WEXITED|unix.WNOHANG|unix.WNOWAIT|unix.WALL, nil), unix.ECHILD) {
		found := children()
		for _, pid := range found {
			_ = unix.Kill(pid, unix.SIGKILL)
		}
		// The dead count against maxThreads until they are reaped, so a process that keeps forking to get away runs out of room.
		if slices.Equal(found, killed) {
			for _, pid := range found {
				_, _ = unix.Wait4(pid, nil, unix.WALL|unix.WNOHANG, nil)
			}
		}
		killed = found
	}
}

// children are safe to signal by id, which stays theirs until this process reaps them.
func children() (pids []int) {
	own := strconv.Itoa(os.Getpid())
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// The line is "PID (NAME) STATE PARENT ...", and a process chooses its NAME.
		stat, _ := os.ReadFile(filepath.Join("/proc", entry.Name(), "stat"))
		fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
		if len(fields) > 1 && string(fields[1]) == own {
			pids = append(pids, pid)
		}
	}
	return pids
}

// emptyFolder also removes folders whose owner has locked them.
func emptyFolder(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return emptyRoot(root)
}

// emptyRoot works from folder to folder, since a whole path may be longer than the kernel accepts.
func emptyRoot(root *os.Root) error {
	entries, err := fs.ReadDir(root.FS(), ".")
	for _, entry := range entries {
		if entry.IsDir() && root.Chmod(entry.Name(), 0o700) == nil {
			if inner, failed := root.OpenRoot(entry.Name()); failed == nil {
				err = errors.Join(err, emptyRoot(inner), inner.Close())
			}
		}
		err = errors.Join(err, root.Remove(entry.Name()))
	}
	return err
}
