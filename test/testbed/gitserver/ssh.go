package gitserver

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/loam-operator/loam/test/testbed/control"
)

var sshCommand = regexp.MustCompile(`^git-(upload-pack|receive-pack|lfs-authenticate) '?([^' ]+)'?( download)?$`)

// ServeSSH serves the holder of userKey until the listener is closed.
func (s *Server) ServeSSH(listener net.Listener, hostKey ssh.Signer, userKey ssh.PublicKey) error {
	config := &ssh.ServerConfig{PublicKeyCallback: func(_ ssh.ConnMetadata, key ssh.PublicKey) (*ssh.Permissions, error) {
		if !bytes.Equal(key.Marshal(), userKey.Marshal()) {
			return nil, errors.New("unknown key")
		}
		return &ssh.Permissions{}, nil
	}}
	config.AddHostKey(hostKey)
	for {
		connection, err := listener.Accept()
		if err != nil {
			return err
		}
		go s.serveConnection(connection, config)
	}
}

func (s *Server) serveConnection(connection net.Conn, config *ssh.ServerConfig) {
	defer connection.Close()
	_, channels, requests, err := ssh.NewServerConn(connection, config)
	if err != nil {
		return
	}
	go ssh.DiscardRequests(requests)
	for offer := range channels {
		if channel, requests, err := offer.Accept(); err == nil {
			go s.serveSession(connection.LocalAddr().String(), channel, requests)
		}
	}
}

func (s *Server) serveSession(host string, channel ssh.Channel, requests <-chan *ssh.Request) {
	defer channel.Close()
	env := gitEnv()
	for request := range requests {
		var variable struct{ Name, Value string }
		var command struct{ Line string }
		switch {
		case request.Type == "env" && ssh.Unmarshal(request.Payload, &variable) == nil && variable.Name == "GIT_PROTOCOL":
			env = append(env, variable.Name+"="+variable.Value)
			_ = request.Reply(true, nil)
		case request.Type == "exec" && ssh.Unmarshal(request.Payload, &command) == nil:
			_ = request.Reply(true, nil)
			var exit struct{ Status uint32 }
			if err := s.run(host, command.Line, env, channel); err != nil {
				fmt.Fprintln(channel.Stderr(), err)
				exit.Status = 1
			}
			_, _ = channel.SendRequest("exit-status", false, ssh.Marshal(exit))
			return
		default:
			_ = request.Reply(false, nil)
		}
	}
}

func (s *Server) run(host, line string, env []string, channel ssh.Channel) error {
	words := sshCommand.FindStringSubmatch(line)
	if words == nil {
		return fmt.Errorf("unknown command: %s", line)
	}
	program := words[1]
	repo, _, ok := splitPath(words[2])
	if !ok {
		return fmt.Errorf("no repository at %s", words[2])
	}
	call := control.GitCall{Time: time.Now(), Host: host, Repo: repo, Path: "git-" + program, HadAuth: true}
	fault := s.Journal.GitFault(repo)
	call.Status = max(fault, http.StatusOK)
	s.Journal.Git.Add(call)
	if fault != 0 {
		return errors.New("a fault was injected into the testbed")
	}
	if program == "lfs-authenticate" {
		return json.NewEncoder(channel).Encode(lfsLink{Href: s.LFSURL + "/" + repo + ".git/info/lfs"})
	}

	git := exec.Command("git", program, filepath.Join(s.Dir, repo+".git"))
	git.Env = env
	git.Stdout = channel
	git.Stderr = channel.Stderr()
	// With the channel as Stdin, Run would wait for a client that is itself waiting for the exit.
	stdin, err := git.StdinPipe()
	if err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(stdin, channel)
		stdin.Close()
	}()
	return git.Run()
}
