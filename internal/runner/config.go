package runner

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/protocol"
)

// Config is what a Job's pod is given.
type Config struct {
	GatewayURL     string
	GatewayCA      string
	TokenFile      string
	Run            string
	WorkDir        string
	ProviderMirror string
	NodeCache      string
	// MemoryLimit is the container's, in bytes, or 0 when it has none.
	MemoryLimit int64
	// Environ is the pod's environment, as KEY=VALUE.
	Environ []string
	// Executable is the program that the engine calls with CredentialsCommand.
	Executable string
	// Stdout gets the redacted log.
	Stdout io.Writer
	// TerminationLog gets the problem when the result cannot be delivered.
	TerminationLog string
	// Grace is how long a state or the result still waits for the gateway once the Job has been told to stop.
	Grace time.Duration
	// StartPatience is how long the gateway may be unreachable before the Job has its assignment,
	// and PlanPatience how long while the Job only plans. Zero means no limit.
	StartPatience, PlanPatience time.Duration
	// GitPatience is how long the Job retries while the gateway cannot fetch its source. Zero means no limit.
	GitPatience time.Duration
}

// ConfigFromEnv reads the configuration of a pod.
func ConfigFromEnv() (Config, error) {
	var missing []string
	required := func(name string) string {
		value := os.Getenv(name)
		if value == "" {
			missing = append(missing, name)
		}
		return value
	}
	config := Config{
		GatewayURL:     required(protocol.EnvGatewayURL),
		GatewayCA:      required(protocol.EnvGatewayCA),
		TokenFile:      required(protocol.EnvTokenFile),
		Run:            required(protocol.EnvRun),
		WorkDir:        required(protocol.EnvWorkDir),
		ProviderMirror: os.Getenv(protocol.EnvProviderMirror),
		NodeCache:      os.Getenv(protocol.EnvNodeCache),
		MemoryLimit:    memory.ContainerLimit(os.DirFS("/")),
		Environ:        os.Environ(),
		Stdout:         os.Stdout,
		TerminationLog: "/dev/termination-log",
		Grace:          15 * time.Minute,
		StartPatience:  15 * time.Second,
		PlanPatience:   5 * time.Minute,
		GitPatience:    2 * time.Minute,
	}
	if len(missing) > 0 {
		return config, fmt.Errorf("%s must be set: the runner works only in a Job that Loam started", strings.Join(missing, ", "))
	}
	var err error
	config.Executable, err = os.Executable()
	return config, err
}
