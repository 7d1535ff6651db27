package job

import (
	"cmp"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/protocol"
)

// Container is the name of the container that plans and applies.
const Container = "runner"

const (
	installContainer = "install"
	serviceAccount   = "loam-runner"
	user             = int64(65532)
	tokenSeconds     = int64(3600)

	runnerPath = "/usr/local/bin/loam-runner"
	workDir    = "/loam/work"
	installDir = "/loam/bin"
	mirrorDir  = "/loam/providers"
	cacheDir   = "/loam/cache"
	tokenPath  = "/loam/token/token"
)

func podSpec(config Config, run *v1alpha1.TerraformRun, runner v1alpha1.Runner) corev1.PodSpec {
	main := container(Container, cmp.Or(runner.Image, config.Image), resources(config, runner), runnerPath)
	main.Env = environment(config, run, runner)
	main.VolumeMounts = runner.VolumeMounts
	pod := corev1.PodSpec{
		Hostname:                      hostname(config, run),
		RestartPolicy:                 corev1.RestartPolicyNever,
		ServiceAccountName:            cmp.Or(runner.ServiceAccountName, serviceAccount),
		AutomountServiceAccountToken:  new(runner.ServiceAccountName != ""),
		EnableServiceLinks:            new(false),
		TerminationGracePeriodSeconds: new(int64(terminationGrace.Seconds())),
		SecurityContext: &corev1.PodSecurityContext{
			RunAsNonRoot:        new(true),
			RunAsUser:           new(user),
			RunAsGroup:          new(user),
			FSGroup:             new(user),
			FSGroupChangePolicy: new(corev1.FSGroupChangeOnRootMismatch),
			SeccompProfile:      &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		},
		ImagePullSecrets:  runner.ImagePullSecrets,
		NodeSelector:      runner.NodeSelector,
		Tolerations:       runner.Tolerations,
		Affinity:          runner.Affinity,
		PriorityClassName: runner.PriorityClassName,
		Volumes:           runner.Volumes,
		Containers:        []corev1.Container{main},
	}
	mount(&pod, corev1.VolumeMount{Name: "loam-work", MountPath: workDir}, emptyDir())
	mount(&pod, corev1.VolumeMount{Name: "loam-tmp", MountPath: "/tmp"}, emptyDir())
	mount(&pod, corev1.VolumeMount{Name: "loam-token", MountPath: path.Dir(tokenPath), ReadOnly: true}, gatewayToken())
	share(&pod, config.ProviderMirrorClaim, "loam-providers", mirrorDir, protocol.EnvProviderMirror)
	share(&pod, config.NodeCacheClaim, "loam-node-cache", cacheDir, protocol.EnvNodeCache)
	if runner.Image != "" {
		installRunner(&pod, config, runner)
	}
	return pod
}

// installRunner copies Loam's programs into an image that lacks them.
func installRunner(pod *corev1.PodSpec, config Config, runner v1alpha1.Runner) {
	const volume = "loam-bin"
	install := container(installContainer, config.Image, resources(config, runner), runnerPath, "install", installDir)
	install.VolumeMounts = []corev1.VolumeMount{{Name: volume, MountPath: installDir}}
	pod.InitContainers = []corev1.Container{install}
	pod.Containers[0].Command = []string{path.Join(installDir, path.Base(runnerPath))}
	mount(pod, corev1.VolumeMount{Name: volume, MountPath: installDir, ReadOnly: true}, emptyDir())
}

func container(name, image string, needs corev1.ResourceRequirements, command ...string) corev1.Container {
	return corev1.Container{
		Name:                     name,
		Image:                    image,
		Command:                  command,
		Resources:                needs,
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		SecurityContext: &corev1.SecurityContext{
			AllowPrivilegeEscalation: new(false),
			ReadOnlyRootFilesystem:   new(true),
			Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		},
	}
}

func environment(config Config, run *v1alpha1.TerraformRun, runner v1alpha1.Runner) []corev1.EnvVar {
	env := slices.DeleteFunc(runner.Env, func(variable corev1.EnvVar) bool { return strings.HasPrefix(variable.Name, "LOAM_") })
	return append(env,
		corev1.EnvVar{Name: protocol.EnvGatewayURL, Value: config.GatewayURL},
		corev1.EnvVar{Name: protocol.EnvGatewayCA, Value: config.GatewayCA},
		corev1.EnvVar{Name: protocol.EnvTokenFile, Value: tokenPath},
		corev1.EnvVar{Name: protocol.EnvRun, Value: runID(run)},
		corev1.EnvVar{Name: protocol.EnvWorkDir, Value: workDir},
	)
}

// share mounts a claim, if there is one, and names its folder in a variable. It is read-only, because other runs use it too.
func share(pod *corev1.PodSpec, claim, volume, dir, variable string) {
	if claim == "" {
		return
	}
	mount(pod, corev1.VolumeMount{Name: volume, MountPath: dir, ReadOnly: true}, corev1.VolumeSource{
		PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim, ReadOnly: true},
	})
	pod.Containers[0].Env = append(pod.Containers[0].Env, corev1.EnvVar{Name: variable, Value: dir})
}

// mount adds a volume to the pod and to its runner.
func mount(pod *corev1.PodSpec, at corev1.VolumeMount, source corev1.VolumeSource) {
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: at.Name, VolumeSource: source})
	pod.Containers[0].VolumeMounts = append(pod.Containers[0].VolumeMounts, at)
}

func emptyDir() corev1.VolumeSource {
	return corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}
}

func gatewayToken() corev1.VolumeSource {
	return corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: []corev1.VolumeProjection{{
		ServiceAccountToken: &corev1.ServiceAccountTokenProjection{
			Audience:          protocol.Audience,
			ExpirationSeconds: new(tokenSeconds),
			Path:              path.Base(tokenPath),
		},
	}}}}
}
