package v1alpha1_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/loam-operator/loam/test/apiserver"
)

var server apiserver.Server

func TestMain(m *testing.M) { apiserver.Main(m, &server) }

const (
	workspace   = "TerraformWorkspace"
	environment = "TerraformEnvironment"
	run         = "TerraformRun"

	role     = "arn:aws:iam::111111111111:role/apply"
	account  = `region: eu-west-1, roleARN: "` + role + `"`
	planRole = `planRoleARN: "arn:aws:iam::111111111111:role/plan"`

	ofRequest = `pullRequest: {name: infra-7, base: a, head: b}`

	needsPlanRole  = "requireApproval: Always needs allow.refs, or a planRoleARN"
	staysCancelled = "a cancelled run cannot go on"
)

// leastSpecs are YAML, as users write it: Go's types cannot spell most mistakes.
var leastSpecs = map[string]string{
	workspace:   `{environment: dev, source: {url: "https://git.example.com/infra.git"}}`,
	environment: `{allow: {repositories: ["*"]}}`,
	run:         `{workspace: orders, operation: Plan}`,
}

// edit is a merge patch of a kind's least spec.
type edit struct{ kind, spec, message string }

var refusals = []edit{
	{workspace, `source: {url: "git.example.com/infra"}`, "give a git URL such as"},
	{workspace, `source: {url: "file:///srv/infra.git"}`, "give a git URL such as"},
	{workspace, `source: {url: "https://me:hunter2@git.example.com/infra.git"}`, "the URL must not hold a user or password"},
	{workspace, `source: {url: "ssh://me:hunter2@git.example.com/infra.git"}`, "the URL must not hold a user or password"},
	{workspace, `source: {path: a/../..}`, "the path must stay inside the repository"},
	{workspace, `source: {ref: {branch: main, tag: v1}}`, "set only one of branch, tag, commit, semver and promoteFrom"},
	{workspace, `source: {ref: {semver: "~1.2", promoteFrom: {name: dev}}}`, "set only one of branch, tag, commit, semver and promoteFrom"},
	{workspace, `source: {ref: {tag: v1.2.3, tagPrefix: vpc/}}`, "tagPrefix goes with semver"},
	{workspace, `source: {ref: {promoteFrom: {name: dev, soak: 1d}}}`, "give a duration of at least 0s in h, m and s, such as 2h"},
	{workspace, `source: {ref: {commit: 9d1c}}`, "give the commit's whole id"},
	{workspace, `source: {interval: 1d}`, "give a duration of at least 1s in h, m and s, such as 5m"},
	{workspace, `timeout: 0s`, "give a duration of at least 1s in h, m and s, such as 90m"},
	{workspace, `region: Ireland`, "give an AWS region"},
	{workspace, `engine: {version: 1.4.7}`, "give an exact version from 1.5.0 on"},
	{workspace, `placeholders: {team: x}`, "a placeholder's name has only capitals"},
	{workspace, `variablesFrom: [{name: x}]`, "set exactly one of secretRef, configMapRef, secretKeyRef, configMapKeyRef and workspaceOutput"},
	{workspace, `variablesFrom: [{workspaceOutput: {name: a, output: b}}]`, "a single value needs the variable's name"},
	{workspace, `variablesFrom: [{secretKeyRef: {name: a, key: b}}]`, "a single value needs the variable's name"},
	{workspace, `variablesFrom: [{name: x, secretRef: {name: a}}]`, "a single value needs the variable's name"},
	{workspace, `envFrom: [{}]`, "set exactly one of secretRef and configMapRef"},
	{workspace, `files: [{path: a}]`, "set exactly one of secretKeyRef and configMapKeyRef"},
	{workspace, `files: [{path: ../a, secretKeyRef: {name: a, key: b}}]`, "give a file's path inside the working folder"},
	{workspace, `state: {key: "prod/*"}`, "a state key holds no *"},
	{environment, `backend: {s3: {bucket: acme}}`, "without aws, backend.s3 needs its own roleARN and region"},
	{environment, `backend: {s3: {bucket: acme, region: eu-west-1, roleARN: "` + role + `", keyPrefix: $ENV}}`, "a key prefix holds no *"},
	{environment, `aws: {region: eu-west-1, roleARN: "arn:aws:iam::111111111111:user/me"}`, "give a role's ARN"},
	{environment, `aws: {region: eu-west-1, roleARN: "` + role + `", profiles: {default: {roleARN: "` + role + `"}}}`, "a profile's name has only letters"},
	{environment, `credentials: [{host: "https://git.example.com", secretRef: {name: git}}]`, "give a host such as"},
	{environment, `templates: {../provider.tf: ""}`, "a template's key is a plain file name"},

	{workspace, `approvedPlan: 3f9c2a`, "a plan's id is 12 characters"},
	{workspace, `drift: {interval: 1d}`, "give a duration of at least 1s in h, m and s, such as 6h"},
	{run, `approval: {plan: 3F9C2A71D0B4, by: me}`, "a plan's id is 12 characters"},
	{environment, `planMaxAge: 3d`, "give a duration of at least 1s in h, m and s, such as 72h"},
	{environment, `applyWindows: [{schedule: "0 9 * * *", duration: 0s}]`, "give a duration of at least 1s in h, m and s, such as 8h"},
	{environment, `requireApproval: Always, aws: {` + account + `}`, needsPlanRole},
	{environment, `requireApproval: Always, allow: {refs: []}, aws: {` + account + `}`, needsPlanRole},
	{environment, `requireApproval: Always, aws: {` + account + `, ` + planRole + `, profiles: {dns: {roleARN: "` + role + `"}}}`, needsPlanRole},

	{workspace, `environment: prod`, "the environment cannot be changed"},
	{run, `workspace: other`, "a run's workspace cannot be changed"},
	{run, `operation: Apply`, "a run's operation cannot be changed"},

	{workspace, `state: {workspace: ../blue}`, "a CLI workspace's name has only letters"},
	{run, `operation: DriftCheck, targets: [a.b]`, "only Plan, Apply and Destroy take targets"},
	{run, `replace: [a.b], refreshOnly: true`, "Destroy, replace and refreshOnly exclude each other"},
	{run, `ref: {branch: a, tag: b}`, "set exactly one of branch, tag, commit and name"},
	{run, `targets: [-destroy]`, "spec.targets[0] in body should match"},
	{run, `replace: ["a.b\nc"]`, "spec.replace[0] in body should match"},
	{run, `targets: [a.b]`, "a run's targets, replace, refreshOnly and ref cannot be changed"},
	{run, `replace: [a.b]`, "a run's targets, replace, refreshOnly and ref cannot be changed"},
	{run, `refreshOnly: true`, "a run's targets, replace, refreshOnly and ref cannot be changed"},
	{run, `ref: {name: topic}`, "a run's targets, replace, refreshOnly and ref cannot be changed"},
	{run, `operation: ListResources`, "ListResources, PullState, Import, RemoveFromState, MoveInState and PushState need spec.state"},
	{run, `operation: PushState, environment: dev, state: {}`, "in spec.state, ListResources, PullState and Import need publicKey"},
	{run, `operation: MoveInState, environment: dev, state: {addresses: [a.b]}`, "spec.state.addresses has one address for Import, two for MoveInState"},
	{run, `operation: RemoveFromState, state: {addresses: [a.b]}`, "this operation reveals or changes state without a plan"},
	{run, `operation: Unlock`, "Unlock needs a lockID"},
	{run, `lockID: a`, "Unlock needs a lockID"},
	{run, `operation: RestoreState, environment: dev`, "RestoreState needs a stateVersion"},
	{run, `stateVersion: 1`, "RestoreState needs a stateVersion"},
	{run, `operation: MoveState`, "this operation reveals or changes state without a plan"},
	{run, `environment: dev`, "only a run's approval and cancel can be changed"},
	{run, `workspaceNamespace: other`, "only a run's approval and cancel can be changed"},

	{environment, `forges: [{type: GitHub, url: "http://git.example.com", secretRef: {name: a}}]`, "give the forge's web address"},
	{environment, `forges: [{type: GitHub, url: "https://me:hunter2@git.example.com", secretRef: {name: a}}]`, "give the forge's web address"},
	{environment, `forges: [{type: GitLab, url: "https://git.example.com/api/v4/", secretRef: {name: a}}]`, "give the forge's web address"},
	{environment, `forges: [{type: GitLab, interval: 0s, secretRef: {name: a}}]`, "give a duration of at least 1s in h, m and s, such as 5m"},
	{workspace, `pullRequests: {plan: false, applyBeforeMerge: true}`, "applyBeforeMerge applies the plan that was shown"},
	{run, ofRequest, "a run's pullRequest cannot be changed"},
	{run, `operation: Apply, ` + ofRequest, "only a Plan without a ref takes a pullRequest"},
	{run, `ref: {name: topic}, ` + ofRequest, "only a Plan without a ref takes a pullRequest"},
}

var longNames = []edit{
	{kind: workspace, message: "a workspace's name has at most 63 characters"},
	{kind: environment, message: "an environment's name has at most 63 characters"},
}

func object(g Gomega, kind, namespace, name string) *unstructured.Unstructured {
	made := &unstructured.Unstructured{}
	manifest := fmt.Sprintf("{apiVersion: loam.dev/v1alpha1, kind: %s, metadata: {name: %s, namespace: %s}, spec: %s}", kind, name, namespace, leastSpecs[kind])
	g.Expect(yaml.Unmarshal([]byte(manifest), made)).To(Succeed())
	return made
}

func create(t *testing.T, kind string) *unstructured.Unstructured {
	g, namespace := NewWithT(t), server.Namespace(t)
	made := object(g, kind, namespace, namespace)
	g.Expect(server.Client.Create(t.Context(), made)).To(Succeed())
	return made
}

func (e edit) try(t *testing.T) error { return e.tryOn(t, create(t, e.kind)) }

func (e edit) tryOn(t *testing.T, made client.Object) error {
	patch, err := yaml.YAMLToJSON([]byte("spec: {" + e.spec + "}"))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return server.Client.Patch(t.Context(), made, client.RawPatch(types.MergePatchType, patch), client.FieldValidation("Strict"))
}

func TestMistakesAreRefusedInPlainWords(t *testing.T) {
	for _, e := range refusals {
		t.Run(e.spec, func(t *testing.T) {
			NewWithT(t).Expect(e.try(t)).To(MatchError(ContainSubstring(e.message)))
		})
	}
	for _, e := range longNames {
		t.Run("a long name of a "+e.kind, func(t *testing.T) {
			g, namespace := NewWithT(t), server.Namespace(t)
			g.Expect(server.Client.Create(t.Context(), object(g, e.kind, namespace, strings.Repeat("a", 63)))).To(Succeed())
			g.Expect(server.Client.Create(t.Context(), object(g, e.kind, namespace, strings.Repeat("a", 64)))).To(MatchError(ContainSubstring(e.message)))
		})
	}
}

func TestCancellingCannotBeTakenBack(t *testing.T) {
	g, made := NewWithT(t), create(t, run)
	for _, spec := range []string{`cancel: false`, `cancel: true`} {
		g.Expect(edit{spec: spec}.tryOn(t, made)).To(Succeed())
	}
	for _, spec := range []string{`cancel: false`, `cancel: null`} {
		g.Expect(edit{spec: spec}.tryOn(t, made)).To(MatchError(ContainSubstring(staysCancelled)))
	}
}

const requestStays = "a run's spec.state cannot be changed"

func TestAStateRequestCannotBeChanged(t *testing.T) {
	g, namespace := NewWithT(t), server.Namespace(t)
	made := object(g, run, namespace, namespace)
	g.Expect(yaml.Unmarshal([]byte(`{operation: RemoveFromState, environment: dev, state: {addresses: [a.b]}}`), new(made.Object["spec"].(map[string]any)))).To(Succeed())
	g.Expect(server.Client.Create(t.Context(), made)).To(Succeed())
	g.Expect(edit{spec: `state: {addresses: [a.c]}`}.tryOn(t, made)).To(MatchError(ContainSubstring(requestStays)))
	g.Expect(edit{spec: `state: null`}.tryOn(t, made)).To(MatchError(ContainSubstring("need spec.state")))
}

func TestARunKeepsItsPullRequest(t *testing.T) {
	g, namespace := NewWithT(t), server.Namespace(t)
	made := object(g, run, namespace, namespace)
	g.Expect(yaml.Unmarshal([]byte("{"+ofRequest+"}"), new(made.Object["spec"].(map[string]any)))).To(Succeed())
	g.Expect(server.Client.Create(t.Context(), made)).To(Succeed())
	for _, spec := range []string{`pullRequest: {head: c}`, `pullRequest: null`} {
		g.Expect(edit{spec: spec}.tryOn(t, made)).To(MatchError(ContainSubstring("a run's pullRequest cannot be changed")))
	}
	g.Expect(edit{spec: `cancel: true`}.tryOn(t, made)).To(Succeed())
}

func TestRightSpecsAreAccepted(t *testing.T) {
	for _, e := range []edit{
		{kind: workspace, spec: `source: {url: "git@git.example.com:team/infra.git", path: a..b/, ref: {tag: v1}, interval: 1h30m}`},
		{kind: workspace, spec: `source: {url: "ssh://git@git.example.com:2222/infra.git", ref: {commit: ` + strings.Repeat("a", 40) + `}}`},
		{kind: workspace, spec: `region: us-gov-west-1, engine: {name: opentofu, version: 1.10.0-rc1}, placeholders: {SERVICE_: ""}, state: {key: a/b.tfstate}`},
		{kind: workspace, spec: `variables: {a: [1, {b: null}], c: "no"}, variablesFrom: [{secretRef: {name: a}}, {name: x, configMapKeyRef: {name: a, key: b}}]`},
		{kind: workspace, spec: `envFrom: [{secretRef: {name: a}}], files: [{path: keys/a.pem, secretKeyRef: {name: a, key: b}}], varFiles: []`},
		{kind: environment, spec: `aws: {region: cn-north-1, roleARN: "arn:aws-cn:iam::111111111111:role/team/apply"}, backend: {s3: {bucket: acme}}`},
		{kind: environment, spec: `credentials: [{host: "git.example.com:8443", secretRef: {name: git}}], templates: {provider.tf: ""}`},
		{kind: workspace, spec: `approvedPlan: 3f9c2a71d0b4, drift: {interval: 6h, action: Correct, ignore: [module.a]}`},
		{kind: workspace, spec: `approvedPlan: ""`},
		{kind: workspace, spec: `pullRequests: {applyBeforeMerge: true}`},
		{kind: workspace, spec: `pullRequests: {plan: false, applyBeforeMerge: false}`},
		{kind: environment, spec: `forges: [{type: GitHub, secretRef: {name: a}}, {type: GitLab, url: "https://example.com:8443/gitlab/", name: eu-1, interval: 30s, secretRef: {name: b}}]`},
		{kind: environment, spec: `pullRequests: {applyBeforeMerge: true, appliers: [ada], approvals: 2, approveInForge: true, beyondRefs: Apply}`},
		{kind: workspace, spec: `source: {ref: {semver: ">=1.0.0 <3", tagPrefix: vpc/}, watch: ["config/*.yaml"], sparse: true}, outputs: {shareWith: ["*"]}`},
		{kind: workspace, spec: `source: {ref: {promoteFrom: {namespace: dev, name: orders, soak: 0s}}}, dependsOn: [{name: dns}]`},
		{kind: workspace, spec: `variablesFrom: [{name: x, workspaceOutput: {namespace: platform, name: a, output: b, optional: true}}]`},
		{kind: workspace, spec: `deletionPolicy: Destroy, state: {adopt: true, workspace: blue-1, config: {encrypt: true, a: {b: 1}}, movedFrom: {name: old}}`},
		{kind: environment, spec: `requireApproval: Always, planMaxAge: 72h, applyWindows: [{schedule: "0 9 * * 1-4", duration: 8h}]`},
		{kind: environment, spec: `requireApproval: Always, allow: {refs: [main]}, aws: {` + account + `}`},
		{kind: environment, spec: `requireApproval: Always, aws: {` + account + `, ` + planRole + `, profiles: {dns: {roleARN: "` + role + `", ` + planRole + `}}}`},
	} {
		t.Run(e.spec, func(t *testing.T) { NewWithT(t).Expect(e.try(t)).To(Succeed()) })
	}
}

func TestANewObjectIsInProgressAndItsSpecAsWritten(t *testing.T) {
	for kind := range leastSpecs {
		t.Run(kind, func(t *testing.T) {
			g := NewWithT(t)
			made := create(t, kind)
			g.Expect(made.Object).To(HaveKeyWithValue("status", HaveKeyWithValue("observedGeneration", int64(-1))))
			g.Expect(status.Compute(made)).To(HaveField("Status", status.InProgressStatus))
			g.Expect(json.Marshal(made.Object["spec"])).To(MatchYAML(leastSpecs[kind]))
		})
	}
}

// crds returns each CRD as JSON.
func crds(g Gomega) []string {
	files, err := filepath.Glob("../../config/crd/bases/*.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(files).To(HaveLen(len(leastSpecs)+1), "those that people write, and TerraformPullRequest")
	var all []string
	for _, file := range files {
		content, err := os.ReadFile(file)
		g.Expect(err).NotTo(HaveOccurred())
		content, err = yaml.YAMLToJSON(content)
		g.Expect(err).NotTo(HaveOccurred())
		all = append(all, string(content))
	}
	return all
}

func TestEachCRDFitsTheAnnotationOfAClientSideApply(t *testing.T) {
	g := NewWithT(t)
	for _, crd := range crds(g) {
		g.Expect(len(crd)).To(BeNumerically("<", apivalidation.TotalAnnotationSizeLimitB-4096))
	}
}

func TestEveryRuleHasACase(t *testing.T) {
	g := NewWithT(t)
	tested := []OmegaMatcher{HavePrefix(staysCancelled), HavePrefix(requestStays)}
	for _, e := range append(longNames, refusals...) {
		tested = append(tested, HavePrefix(e.message))
	}
	messages := regexp.MustCompile(`"message":"([^"]*)"`).FindAllStringSubmatch(strings.Join(crds(g), ""), -1)
	g.Expect(messages).NotTo(BeEmpty())
	for _, message := range messages {
		g.Expect(message[1]).To(Or(tested...))
	}
}
