package forgeserver

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/loam-operator/loam/test/testbed/control"
)

type nothing = struct{}

// Control serves the API that control.Forge calls.
func (s *Server) Control() http.Handler {
	mux := http.NewServeMux()
	handle(mux, "create", func(_ string, wanted control.ForgeRepository) (control.ForgeAccount, error) { return s.create(wanted) })
	handle(mux, "access", on(s, (*repository).setAccess))
	handle(mux, "open", on(s, (*repository).open))
	handle(mux, "pushed", on(s, func(r *repository, _ nothing) (nothing, error) { return nothing{}, r.noticePushes() }))
	handle(mux, "comment", on(s, (*repository).say))
	handle(mux, "edit-comment", on(s, (*repository).reword))
	handle(mux, "delete-comment", on(s, (*repository).unsay))
	handle(mux, "review", on(s, (*repository).review))
	handle(mux, "end", on(s, (*repository).end))
	handle(mux, "protect", on(s, (*repository).protect))
	handle(mux, "flags", on(s, (*repository).setFlags))
	handle(mux, "retarget", on(s, (*repository).retarget))
	handle(mux, "ci", on(s, (*repository).runCI))
	handle(mux, "merge-state", on(s, (*repository).mergeState))
	handle(mux, "comments", on(s, (*repository).conversation))
	handle(mux, "statuses", on(s, func(r *repository, _ nothing) ([]control.ForgeStatus, error) { return r.statuses, nil }))
	handle(mux, "calls", on(s, func(r *repository, _ nothing) ([]control.ForgeCall, error) { return r.calls.List(), nil }))
	handle(mux, "limit", on(s, (*repository).limit))
	handle(mux, "fault", on(s, func(r *repository, fault control.ForgeFault) (nothing, error) {
		r.fault = fault
		return nothing{}, nil
	}))
	return mux
}

func handle[In, Out any](mux *http.ServeMux, action string, act func(name string, in In) (Out, error)) {
	mux.HandleFunc("POST "+control.ForgePath+"/"+action+"/{name...}", func(w http.ResponseWriter, r *http.Request) {
		var in In
		var out Out
		err := json.NewDecoder(r.Body).Decode(&in)
		if err == nil {
			out, err = act(r.PathValue("name"), in)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		_ = json.NewEncoder(w).Encode(out)
	})
}

// on acts under the repository's lock, and then sends the webhooks.
func on[In, Out any](s *Server, act func(*repository, In) (Out, error)) func(string, In) (Out, error) {
	return func(name string, in In) (out Out, err error) {
		r := s.repository(func(r *repository) bool { return r.Name == name })
		if r == nil {
			return out, fmt.Errorf("no repository %s was created", name)
		}
		hooks := r.change(func() { out, err = act(r, in) })
		if err != nil {
			return out, err
		}
		return out, r.send(hooks)
	}
}

// create replaces a repository of the same name.
func (s *Server) create(wanted control.ForgeRepository) (account control.ForgeAccount, err error) {
	depth := strings.Count(wanted.Name, "/")
	fits := wanted.Kind == control.GitHub && depth == 1 || wanted.Kind == control.GitLab && depth >= 1 && !wanted.App
	if !fits || !filepath.IsLocal(wanted.Name) {
		return account, fmt.Errorf("give GitHub or GitLab and OWNER/NAME, not %q and %q; only GitHub has Apps", wanted.Kind, wanted.Name)
	}
	r := &repository{ForgeRepository: wanted, server: s, id: s.nextID(), users: map[string]*user{}, forkIDs: map[string]int64{}}
	if err = r.initGit(); err != nil {
		return account, err
	}
	if account, err = r.enrol(); err != nil {
		return account, err
	}
	for login, access := range wanted.Users {
		r.users[login] = &user{id: s.nextID(), login: login, access: access}
		account.UserIDs[login] = r.users[login].id
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.repositories[r.Name] = r
	return account, nil
}

func (r *repository) initGit() (err error) {
	if err = os.MkdirAll(r.server.path(r.Name), 0o755); err != nil {
		return err
	}
	if _, err = r.git("init", "--quiet", "--bare", "--initial-branch=main"); err != nil {
		return err
	}
	r.branches, err = r.server.branches(r.Name)
	return err
}

// enrol makes the client's account, with its token or its App.
func (r *repository) enrol() (account control.ForgeAccount, err error) {
	s := r.server
	r.client = &user{id: s.nextID(), login: "automation", access: control.Write, bot: r.App}
	if r.App {
		key, err := rsa.GenerateKey(rand.Reader, 2048)
		if err != nil {
			return account, err
		}
		r.app, r.client.login = &app{id: s.nextID(), installation: s.nextID(), key: &key.PublicKey}, appSlug+"[bot]"
		account.AppID = r.app.id
		account.AppKey = string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}))
	} else {
		account.Token = "token-" + rand.Text()
		s.grant(account.Token, credential{repo: r})
	}
	r.users[r.client.login] = r.client
	account.Login = r.client.login
	account.UserIDs = map[string]int64{r.client.login: r.client.id}
	return account, nil
}
