package runner

import (
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/redact"
)

const (
	maxEntryBytes    = 16 << 10
	maxProgressBytes = 256
)

// journal keeps what people read about a Job: its log, progress and steps. All text leaves through it.
type journal struct {
	stdout io.Writer
	// secrets are those that the run was given.
	secrets redact.Redactor
	// hidden has the secrets and the values of sensitive outputs. It redacts text, but only secrets mark an output as sensitive.
	hidden redact.Redactor
	// sensitiveOutputs names the outputs that are sensitive although the module does not mark them.
	sensitiveOutputs []string

	mu      sync.Mutex
	log     []byte
	entries int
	message string
	steps   []protocol.Step
}

func (j *journal) addSecrets(secrets ...string) {
	j.secrets.Add(secrets...)
	j.hidden.Add(secrets...)
}

func (j *journal) hideSensitive(outputs []protocol.Output) {
	for _, output := range outputs {
		if output.Sensitive || slices.Contains(j.sensitiveOutputs, output.Name) {
			j.hidden.Add(redact.Strings(output.Value)...)
		}
	}
}

// clean redacts text, makes it valid UTF-8, and clips it to limit bytes.
func (j *journal) clean(text string, limit int) string {
	return redact.Clip(strings.ToValidUTF8(j.hidden.Text(text), "?"), limit)
}

func (j *journal) cleanLine(text string, limit int) string {
	return strings.ReplaceAll(j.clean(text, limit), "\n", " ")
}

// Log adds an entry.
func (j *journal) Log(text string) {
	if strings.TrimSpace(text) == "" {
		return
	}
	entry := j.clean(text, maxEntryBytes) + "\n"
	j.mu.Lock()
	defer j.mu.Unlock()
	_, _ = io.WriteString(j.stdout, entry) // The gateway's copy is the record.
	j.entries++
	j.log = append(j.log, entry...)
	if len(j.log) > 2*protocol.MaxTextBytes {
		j.log = []byte(redact.Clip(string(j.log), protocol.MaxTextBytes))
	}
}

// Progress says what is going on now.
func (j *journal) Progress(message string) {
	message = j.cleanLine(message, maxProgressBytes)
	j.mu.Lock()
	defer j.mu.Unlock()
	j.message = message
}

// snapshot leaves the log out if it still has the seen number of entries.
func (j *journal) snapshot(seen int) (progress protocol.Progress, entries int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	progress.Message = j.message
	if j.entries != seen {
		// Redact again: a sensitive output's value may have been logged before the state revealed that it is sensitive.
		progress.Log = j.clean(string(j.log), protocol.MaxTextBytes)
	}
	return progress, j.entries
}

// step starts a step, and returns the function that ends it. Steps follow each other.
func (j *journal) step(name string) (end func()) {
	j.Progress(name)
	start := time.Now()
	return func() { j.steps = append(j.steps, protocol.Step{Name: name, Duration: time.Since(start)}) }
}
