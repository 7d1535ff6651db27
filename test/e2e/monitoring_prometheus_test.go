//go:build cluster

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	. "github.com/loam-operator/loam/test/harness"
	"github.com/loam-operator/loam/test/monitoring"
)

// prometheusAddress is inside the cluster's network namespace, which admits the host to only a few ports.
const prometheusAddress = "127.0.0.1:9090"

func inClusterNetwork(command ...string) *exec.Cmd {
	return exec.Command("../../hack/cluster.sh", append([]string{"exec"}, command...)...)
}

// metricsTargets are the addresses behind the Service of config/monitoring.
func metricsTargets(w *World) (targets []string) {
	service, err := monitoring.Read[corev1.Service]("service.yaml")
	w.Must(err)
	var pods corev1.PodList
	w.Must(Cluster.List(w.Ctx, &pods, client.InNamespace(service.Namespace), client.MatchingLabels(service.Spec.Selector)))
	for _, pod := range pods.Items {
		ports := pod.Spec.Containers[0].Ports
		i := slices.IndexFunc(ports, func(port corev1.ContainerPort) bool { return port.Name == service.Spec.Ports[0].TargetPort.StrVal })
		w.Expect(i).NotTo(Equal(-1), "the manager lacks the Service's port")
		if pod.Status.PodIP != "" {
			targets = append(targets, fmt.Sprint(pod.Status.PodIP, ":", ports[i].ContainerPort))
		}
	}
	return targets
}

// startPrometheus runs one inside the cluster's network namespace until the test ends.
func startPrometheus(w *World) {
	dir := w.T.TempDir()
	config := fmt.Sprintf("global: {scrape_interval: 1s}\n"+
		"scrape_configs: [{job_name: loam, honor_labels: true, static_configs: [{targets: %s}]}]\n", w.JSON(metricsTargets(w)))
	w.Must(os.WriteFile(filepath.Join(dir, "config.yaml"), []byte(config), 0o600))
	server := inClusterNetwork(filepath.Join(w.DemoEnv("PROVIDERS"), "../bin/prometheus"), "--log.level=warn",
		"--config.file="+filepath.Join(dir, "config.yaml"), "--storage.tsdb.path="+filepath.Join(dir, "data"),
		"--web.listen-address="+prometheusAddress)
	server.Stderr = w.T.Output()
	server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	w.Must(server.Start())
	w.T.Cleanup(func() {
		_ = syscall.Kill(-server.Process.Pid, syscall.SIGKILL) // It may have ended by itself.
		_ = server.Wait()
	})
}

// countSeries counts what a query returns. An invalid query is an error.
func countSeries(query string) (int, error) {
	response, err := inClusterNetwork("curl", "--silent", "--show-error", "--noproxy", "*",
		"--data-urlencode", "query="+query, "http://"+prometheusAddress+"/api/v1/query").CombinedOutput()
	if err != nil {
		return 0, fmt.Errorf("%w: %s", err, response)
	}
	var answer struct {
		Error string
		Data  struct{ Result []json.RawMessage }
	}
	if err = json.Unmarshal(response, &answer); err == nil && answer.Error != "" {
		err = fmt.Errorf("%s: %s", query, answer.Error)
	}
	return len(answer.Data.Result), err
}
