package fastpath

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"
)

// ShimCommand is the runner's command that a shim's first line names. The kernel adds the shim's path.
const ShimCommand = "provider"

// RunShim is the process that an engine takes for a provider. It tells the proxy how it was started, then prints the handshake
// and the provider's stderr, and ends when the provider does.
func RunShim(file string) error {
	signal.Ignore(os.Interrupt) // As providers do: the engine stops them through a call.
	script, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	dir, err := syscall.Getwd()
	if err != nil {
		return err
	}
	_, socket, _ := strings.Cut(string(script), "\n")
	proxy, err := net.Dial("unix", socket)
	if err != nil {
		return err
	}
	defer proxy.Close()
	if err := gob.NewEncoder(proxy).Encode(Launch{Dir: dir, Env: os.Environ()}); err != nil {
		return err
	}
	answer := bufio.NewReader(proxy)
	handshake, readErr := answer.ReadString('\n')
	fmt.Print(handshake)
	_, err = io.Copy(os.Stderr, answer)
	return errors.Join(readErr, err)
}

// writeProgram keeps this process from forking meanwhile. The child would hold the file open, and nobody could run it.
func writeProgram(name string, content []byte) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(name, content, 0o700)
}
