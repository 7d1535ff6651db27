package source

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"github.com/loam-operator/loam/internal/git/hostauth"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

func newKey(g Gomega) ed25519.PrivateKey {
	_, key, err := ed25519.GenerateKey(nil)
	g.Expect(err).NotTo(HaveOccurred())
	return key
}

func signer(g Gomega, key crypto.PrivateKey) ssh.Signer {
	signer, err := ssh.NewSignerFromKey(key)
	g.Expect(err).NotTo(HaveOccurred())
	return signer
}

// listenSSH serves the same repositories over SSH, and returns the address.
func (s *server) listenSSH(hostKey crypto.PrivateKey, users ...crypto.PrivateKey) string {
	config := &ssh.ServerConfig{PublicKeyCallback: func(_ ssh.ConnMetadata, offered ssh.PublicKey) (*ssh.Permissions, error) {
		if slices.ContainsFunc(users, func(key crypto.PrivateKey) bool {
			return bytes.Equal(signer(s, key).PublicKey().Marshal(), offered.Marshal())
		}) {
			return &ssh.Permissions{}, nil
		}
		return nil, errors.New("unknown key")
	}}
	config.AddHostKey(signer(s, hostKey))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	s.Expect(err).NotTo(HaveOccurred())
	s.t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			if _, channels, requests, err := ssh.NewServerConn(conn, config); err == nil {
				go ssh.DiscardRequests(requests)
				for channel := range channels {
					s.serveSession(channel)
				}
			}
		}
	}()
	return listener.Addr().String()
}

func (s *server) serveSession(offer ssh.NewChannel) {
	channel, requests, err := offer.Accept()
	if err != nil {
		return
	}
	defer channel.Close()
	for request := range requests {
		var payload struct{ Command string }
		_ = request.Reply(true, nil)
		if request.Type != "exec" || ssh.Unmarshal(request.Payload, &payload) != nil {
			continue
		}
		words := strings.Split(payload.Command, "'")
		var status struct{ Code uint32 }
		if words[0] == "git-lfs-authenticate " {
			header := map[string]string{"Authorization": hostauth.Authorization(s.credential())}
			_ = json.NewEncoder(channel).Encode(lfsLink{Href: s.URL + words[1] + "/info/lfs", Header: header})
		} else {
			cmd := exec.Command("git", "upload-pack", s.dir+words[1])
			cmd.Stdout, cmd.Stderr = channel, channel.Stderr()
			input, _ := cmd.StdinPipe()
			go func() { _, _ = io.Copy(input, channel); _ = input.Close() }()
			if cmd.Run() != nil {
				status.Code = 1
			}
		}
		_, _ = channel.SendRequest("exit-status", false, ssh.Marshal(status))
		return
	}
}

func TestSSH(t *testing.T) {
	s, m := newServer(t), newReader(t)
	hostKey, userKey := newKey(s), newKey(s)
	curveKey, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	s.Expect(err).NotTo(HaveOccurred())
	address, otherPort := s.listenSSH(hostKey, userKey, curveKey), s.listenSSH(hostKey, userKey)
	modules := gitmodules("sub", "../sub.git")
	commit := s.repo("infra").commit("main", files{
		"big": s.upload("real"), ".gitmodules": modules, "sub": "commit:" + s.repo("sub").commit("main", files{"a": "1"}),
	})
	remote := func(repository string, user, host crypto.PrivateKey) Remote {
		identity, err := ssh.MarshalPrivateKeyWithPassphrase(user, "", []byte("canary"))
		s.Expect(err).NotTo(HaveOccurred())
		cred, err := hostauth.FromSecret(address, map[string][]byte{
			"identity": pem.EncodeToMemory(identity), "password": []byte("canary"),
			"known_hosts": []byte(knownhosts.Line([]string{address, otherPort}, signer(s, host).PublicKey())),
		})
		s.Expect(err).NotTo(HaveOccurred())
		web := s.credential()
		web.Password = ""
		return Remote{URL: "ssh://git@" + repository, Credentials: []protocol.HostCredential{cred, web}}
	}
	s.setIntercept(func(w http.ResponseWriter, request *http.Request) bool {
		download := strings.HasPrefix(request.URL.Path, "/lfs/") // The link is signed, so it needs no password.
		if download {
			s.serveLFS(w, request)
		}
		return download
	})

	good := remote(address+"/infra.git", userKey, hostKey)
	m.Expect(m.latest(good, Ref{})).To(beAt(commit))
	m.expectContent(good, commit, files{"big": "real", ".gitmodules": modules, "sub/a": "1"})
	m.Expect(m.latest(remote(address+"/infra.git", curveKey, hostKey), Ref{})).To(beAt(commit))
	m.Expect(m.latest(remote(address+"/infra.git", userKey, newKey(s)), Ref{})).Error().
		To(beProblem(problem.HostKeyRejected, "ssh-keyscan -p"))
	m.Expect(m.latest(remote(address+"/infra.git", newKey(s), hostKey), Ref{})).Error().To(beProblem(problem.GitAuthFailed, "refused"))
	m.Expect(m.latest(remote(address+"/none.git", userKey, hostKey), Ref{})).Error().To(beProblem(problem.RepositoryNotFound, ""))
	m.Expect(m.latest(remote(otherPort+"/infra.git", userKey, hostKey), Ref{})).Error().
		To(beProblem(problem.GitAuthFailed, "needs an SSH key"))
}
