package harness

import (
	"encoding/json"
	"fmt"
	"strings"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// Visible is what people can read about a world without reading a Secret.
type Visible struct {
	Workspaces v1alpha1.TerraformWorkspaceList
	Runs       v1alpha1.TerraformRunList
	ConfigMaps corev1.ConfigMapList
	Events     corev1.EventList
	Jobs       batchv1.JobList
	Pods       corev1.PodList
	Logs       map[string]string
}

func (w *World) Visible() Visible {
	v := Visible{Logs: map[string]string{"manager": w.ManagerLog()}}
	for _, list := range []client.ObjectList{&v.Workspaces, &v.Runs, &v.ConfigMaps, &v.Events} {
		w.Must(Cluster.List(w.Ctx, list, client.InNamespace(w.Namespace)))
	}
	for _, list := range []client.ObjectList{&v.Jobs, &v.Pods} {
		w.Must(Cluster.List(w.Ctx, list, w.InRunsNamespace()...))
	}
	for _, pod := range v.Pods.Items {
		v.Logs[pod.Name] = w.podLog(pod)
	}
	return v
}

// ExpectHidden fails if a secret shows in anything visible.
func (w *World) ExpectHidden(secrets ...string) {
	w.T.Helper()
	everything, err := json.Marshal(w.Visible())
	w.Must(err)
	for _, secret := range secrets {
		before, _, shows := strings.Cut(string(everything), secret)
		w.Expect(shows).To(BeFalse(), "a secret shows after: %s", tail(before, 500))
	}
}

// describe is the report of a failed test.
func (w *World) describe() string {
	var out strings.Builder
	section := func(title, text string) { fmt.Fprintf(&out, "\n--- %s\n%s", title, tail(text, 4000)) }
	asYAML := func(title string, status any) {
		text, _ := yaml.Marshal(status)
		section(title, string(text))
	}
	v := w.Visible()
	for _, ws := range v.Workspaces.Items {
		asYAML("workspace "+w.Namespace+"/"+ws.Name, ws.Status)
	}
	for _, run := range v.Runs.Items {
		if run.Status.Phase != v1alpha1.PhaseSucceeded {
			asYAML("run "+run.Name, run.Status)
		}
	}
	for _, configMap := range v.ConfigMaps.Items {
		if log, ok := configMap.Data["log"]; ok {
			section(configMap.Name, log)
		}
	}
	for _, pod := range v.Pods.Items {
		section(fmt.Sprintf("pod %s (%s)", pod.Name, pod.Status.Phase), v.Logs[pod.Name])
	}
	var own strings.Builder
	for line := range strings.Lines(v.Logs["manager"]) {
		if strings.Contains(line, w.Namespace) {
			own.WriteString(line)
		}
	}
	section("manager", own.String())
	return out.String()
}

func tail(text string, size int) string { return text[max(0, len(text)-size):] }
