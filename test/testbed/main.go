// Command testbed is the outside world of the local cluster: a git server, two forges, a registry, a
// checking front before the AWS emulator, and an API to watch and break them.
// hack/cluster.sh starts it.
package main

import (
	"flag"
	"log"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/crypto/ssh"

	"github.com/loam-operator/loam/test/testbed/awsfront"
	"github.com/loam-operator/loam/test/testbed/control"
	"github.com/loam-operator/loam/test/testbed/forgeserver"
	"github.com/loam-operator/loam/test/testbed/gitserver"
	"github.com/loam-operator/loam/test/testbed/journal"
	"github.com/loam-operator/loam/test/testbed/registry"
)

var (
	pki          = flag.String("pki", "", "folder with service-account.pub, git.crt, git.key, git-password, ssh-host and ssh-user.pub")
	gitDir       = flag.String("git-dir", "", "folder of bare repositories")
	gitUser      = flag.String("git-user", "", "user that -git-https demands")
	gitHTTP      = flag.String("git-http", "", "address for anonymous git over HTTP")
	gitHTTPS     = flag.String("git-https", "", "address for git over HTTPS with a password")
	gitOther     = flag.String("git-other", "", "address for anonymous git over HTTPS")
	gitSSH       = flag.String("git-ssh", "", "address for git over SSH")
	forgeAddress = flag.String("forge", "", "address of the GitHub and GitLab APIs")
	awsAddress   = flag.String("aws", "", "address of the AWS endpoint")
	emulator     = flag.String("emulator", "", "URL of the AWS emulator")
	registryAddr = flag.String("registry", "", "address of the provider registry and the engines' release sites")
	providers    = flag.String("providers", "", "folder of unpacked providers, as NAMESPACE/TYPE/VERSION/PLATFORM")
	published    = flag.String("published", "", "folder for the providers that tests publish")
	engines      = flag.String("engines", "", "folder of engines, as NAME/VERSION")
	zips         = flag.String("zips", "", "folder that keeps the zip files of -providers and -engines")
	controlAddr  = flag.String("control", "", "address of the control API")
)

func main() {
	flag.Parse()
	calls := journal.New()
	git := &gitserver.Server{Dir: *gitDir, Journal: calls, LFSURL: "http://" + *gitHTTP}
	front := &awsfront.Front{
		Emulator: must(url.Parse(*emulator)),
		TokenKey: must(jwt.ParseRSAPublicKeyFromPEM(read("service-account.pub"))),
		Journal:  calls,
		Now:      time.Now,
	}

	serve(*awsAddress, plain(front))
	serve(*gitHTTP, plain(git.Anonymous()))
	serve(*gitHTTPS, secure(git.Private(*gitUser, strings.TrimSpace(string(read("git-password"))))))
	other := http.NewServeMux()
	other.Handle("/", git.Anonymous())
	other.HandleFunc("POST "+control.SidecarPath, injectSidecar)
	serve(*gitOther, secure(other))
	serve(*gitSSH, func(listener net.Listener) error {
		userKey, _, _, _, err := ssh.ParseAuthorizedKey(read("ssh-user.pub"))
		return git.ServeSSH(listener, must(ssh.ParsePrivateKey(read("ssh-host"))), must(userKey, err))
	})
	forges := forgeserver.New(*gitDir)
	forges.GitURL = "http://" + *gitHTTP
	serve(*forgeAddress, secure(forges.API()))
	api := http.NewServeMux()
	api.Handle(control.ForgePath+"/", forges.Control())
	api.Handle("/", calls.Handler())
	api.HandleFunc("POST "+control.ProvidersPath, serveRegistry(calls).Publish)
	// Last, so that an answer from it means that everything listens.
	serve(*controlAddr, plain(api))
	select {}
}

// serveRegistry also leaves the public key in -pki, as registry.asc.
func serveRegistry(calls *journal.Journal) *registry.Server {
	key := must(registry.LoadKey(filepath.Join(*pki, "registry.key")))
	must(key, os.WriteFile(filepath.Join(*pki, "registry.asc"), must(registry.PublicKey(key)), 0o600))
	server := &registry.Server{Providers: *providers, Published: *published, Engines: *engines, Zips: *zips, Key: key, Journal: calls}
	serve(*registryAddr, plain(server.Handler()))
	go func() { must(server, server.Prepare()) }()
	return server
}

func serve(address string, server func(net.Listener) error) {
	listener := must(net.Listen("tcp", address))
	go func() { log.Fatal(server(listener)) }()
}

func plain(handler http.Handler) func(net.Listener) error {
	return func(listener net.Listener) error { return http.Serve(listener, handler) }
}

func secure(handler http.Handler) func(net.Listener) error {
	return func(listener net.Listener) error {
		return http.ServeTLS(listener, handler, filepath.Join(*pki, "git.crt"), filepath.Join(*pki, "git.key"))
	}
}

func read(name string) []byte { return must(os.ReadFile(filepath.Join(*pki, name))) }

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
