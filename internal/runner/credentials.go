package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

// CredentialsCommand, followed by a socket and a profile, is the runner's credential_process.
const CredentialsCommand = "credentials"

var profileName = regexp.MustCompile(`^[\w.@+-]+$`)

// processCredentials is what the AWS SDKs expect from a credential_process.
type processCredentials struct {
	Version         int
	AccessKeyID     string `json:"AccessKeyId"`
	SecretAccessKey string
	SessionToken    string
	Expiration      time.Time
}

func (j *job) serveSessions(env map[string]string) error {
	aws := j.assignment.AWS
	socket := j.checkout.private("aws.sock")
	config, err := awsConfig(aws, j.config.Executable, socket)
	if err != nil {
		return err
	}
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return err
	}
	j.sessions = &sessions{gateway: j.gateway, journal: j.journal, profiles: aws.Profiles, lifetime: j.services, interrupt: j.stop}
	j.serve(listener, j.sessions)

	env["AWS_CONFIG_FILE"] = j.checkout.private("aws.config")
	env["AWS_SDK_LOAD_CONFIG"] = "1"
	env["AWS_REGION"], env["AWS_DEFAULT_REGION"] = aws.Region, aws.Region
	if aws.Endpoint != "" {
		env["AWS_ENDPOINT_URL"] = aws.Endpoint
	}
	return os.WriteFile(env["AWS_CONFIG_FILE"], []byte(config), 0o600)
}

func awsConfig(aws *protocol.AWS, executable, socket string) (string, error) {
	var config strings.Builder
	for _, profile := range aws.Profiles {
		if !profileName.MatchString(profile) {
			return "", problem.New(problem.EnvironmentInvalid,
				"%q cannot be an AWS profile's name; use letters, digits, and any of _.@+- in the environment's aws.profiles", profile)
		}
		section := "profile " + profile
		if profile == protocol.DefaultProfile {
			section = profile
		}
		// The line must not end in a quote, or the SDK strips it together with the first.
		fmt.Fprintf(&config, "[%s]\ncredential_process = %s %s %s %s\n\n",
			section, shellWord(executable), CredentialsCommand, shellWord(socket), profile)
	}
	return config.String(), nil
}

func shellWord(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func (s *sessions) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	session, found := s.get(strings.TrimPrefix(r.URL.Path, "/"))
	if !found {
		w.WriteHeader(http.StatusNotFound)
		return
	}
	// The SDK asks again only at expiry. Report half of the remaining time, so that it never signs with keys that are about to expire.
	askAgain := session.Expiration.Add(-time.Until(session.Expiration) / 2)
	_ = json.NewEncoder(w).Encode(processCredentials{ // The caller notices a broken answer.
		Version: 1, AccessKeyID: session.AccessKeyID, SecretAccessKey: session.SecretAccessKey,
		SessionToken: session.SessionToken, Expiration: askAgain.UTC(),
	})
}

// PrintCredentials asks the runner behind socket for a profile's session.
func PrintCredentials(out io.Writer, socket, profile string) error {
	client := http.Client{Transport: &http.Transport{
		DisableKeepAlives: true,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", socket)
		},
	}}
	response, err := client.Get("http://runner/" + profile)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the run has no session for the AWS profile %s", profile)
	}
	_, err = io.Copy(out, response.Body)
	return err
}
