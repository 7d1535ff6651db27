//go:build cluster

package soak

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	. "github.com/loam-operator/loam/test/harness"
)

var (
	soakSeed       = flag.Uint64("soak.seed", 1, "the seed of the soak's faults")
	soakWorkspaces = flag.Int("soak.workspaces", 5, "how many workspaces the soak keeps")
	soakFaults     = flag.Int("soak.faults", 12, "how many faults the soak injects")
)

const (
	// soakPace is the time between two faults.
	soakPace = 1200 * time.Millisecond
	// busyWorkspaces is how many the soak keeps at work, so that faults find something to hit.
	busyWorkspaces = 4
)

// soak is a world under random faults.
type soak struct {
	*World
	random *rand.Rand
	s3     string
	// all are the workspaces that were ever made, and live those that were not deleted.
	all, live []*soaked
	// killed are the pods that were given no time to save their state.
	killed   map[string]bool
	injected map[string]int
	history  *runHistory
	// approver answers the plans that ask about unaccounted resources, and no others.
	approver User
	revision int
	// lifts end the outages of git and AWS that are in force.
	lifts []outageEnd
}

type soaked struct {
	*Workspace
	made     *v1alpha1.TerraformWorkspace
	location string
	// pushed is the last revision that came through git.
	pushed int
}

func TestSoak(t *testing.T) {
	w := NewWorld(t, nil)
	s := &soak{
		World: w, random: rand.New(rand.NewPCG(*soakSeed, 0)), s3: w.Environment("dev", "dev", namingItsPod),
		killed: map[string]bool{}, injected: map[string]int{}, history: watchRuns(w), approver: w.User("approver"),
	}
	w.EditEnvironment(w.LocalEnv, namingItsPod)
	t.Cleanup(func() {
		for _, ws := range s.live {
			ws.Edit(RetainedOnDeletion)
		}
	})
	faults := s.deal(*soakFaults)
	for range *soakWorkspaces {
		s.addWorkspace()
	}

	began := time.Now()
	s.inject(faults)
	calm := time.Now()
	s.settle()
	t.Logf("seed %d: %d faults in %s, settled %s later: %v",
		*soakSeed, len(faults), calm.Sub(began).Round(time.Second), time.Since(calm).Round(time.Second), s.injected)
	s.expectNoLeaks()
	s.audit()
}

func namingItsPod(env *EnvSpec) {
	env.Runner.Env = append(env.Runner.Env, corev1.EnvVar{
		Name: "POD_NAME", ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.name"}},
	})
}

// addWorkspace takes turns with S3 and embedded state, and with the two engines.
// Each revision replaces a marked resource, and then keeps the apply busy for three seconds, with a real provider running.
func (s *soak) addWorkspace() {
	number := len(s.all)
	name := fmt.Sprintf("w%d", number)
	s.Repo.Push(Files{name + "/pushed": "0", name + "/main.tf": VariableBlock("revision", "number") +
		s.MarkedResource(name, `[var.revision, file("${path.module}/pushed")]`) + OutputBlock("pushed", `file("${path.module}/pushed")`) +
		fmt.Sprintf(`resource "null_resource" "slow" {
  triggers = { witness = terraform_data.witness.id }
  provisioner "local-exec" {
    command = <<SCRIPT
for beat in 1 2 3 4 5 6; do %s; sleep 0.5; done
SCRIPT
  }
}
`, s.MarkCommand(name, MarkBusy, ""))})

	made := s.Manifest(name, DestroyedOnDeletion, Variables(`{"revision": 0}`))
	made.Spec.Source.Interval = &metav1.Duration{Duration: 3 * time.Second}
	location := "embedded://" + s.Namespace + "/" + name
	if number%2 == 0 {
		made.Spec.Environment = s.s3
		location = "s3://loam-demo-state/dev/" + s.Namespace + "/" + name + ".tfstate"
	}
	if number%4 >= 2 {
		made.Spec.Engine.Name = "opentofu"
	}
	s.Create(made)
	ws := &soaked{Workspace: &Workspace{World: s.World, Name: name}, made: made, location: location}
	s.all, s.live = append(s.all, ws), append(s.live, ws)
}

// revise changes a workspace's inputs, in its manifest or in git.
func (s *soak) revise(ws *soaked) {
	if s.revision++; s.revision%2 == 0 {
		ws.pushed = s.revision
		s.Repo.Push(Files{ws.Name + "/pushed": strconv.Itoa(s.revision)})
		return
	}
	ws.Edit(Variables(fmt.Sprintf(`{"revision": %d}`, s.revision)))
}
