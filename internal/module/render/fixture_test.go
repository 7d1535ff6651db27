package render_test

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/module/render"
	"github.com/loam-operator/loam/internal/problem"
)

// files is a repository. A content of "-> TARGET" is a link.
type files map[string]string

const (
	resource = "resource \"terraform_data\" \"a\" {}\n"
	account  = "aws: {region: eu-west-1, roleARN: 'arn:aws:iam::012345678901:role/apply'}\n"
	bucket   = account + "backend: {s3: {bucket: acme, region: us-east-2, keyPrefix: dev/}}\n"
)

// request takes the two specs as YAML. The module is app, unless the workspace says otherwise.
func request(t testing.TB, repository files, workspace, environment string) render.Request {
	fsys := fstest.MapFS{}
	for name, content := range repository {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			fsys[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
	}
	ws, env := &v1alpha1.TerraformWorkspace{}, &v1alpha1.TerraformEnvironment{}
	ws.Namespace, ws.Name, env.Name = "shop", "orders", "dev"
	ws.Spec.Source = v1alpha1.Source{URL: "https://git.example.com/platform/infra.git", Path: "app"}
	g := NewWithT(t)
	g.Expect(yaml.UnmarshalStrict([]byte(workspace), &ws.Spec)).To(Succeed())
	g.Expect(yaml.UnmarshalStrict([]byte(environment), &env.Spec)).To(Succeed())
	return render.Request{Tree: tree.FromFS(fsys), Workspace: ws, Environment: env}
}

func mustRender(t testing.TB, request render.Request) render.Result {
	t.Helper()
	result, err := render.Render(request)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return result
}

// written gives the result's files, each on one line with single spaces.
func written(result render.Result) files {
	found := files{}
	for _, file := range result.Module.Files {
		found[file.Path] = strings.Join(strings.Fields(string(file.Content)), " ")
	}
	return found
}

func expectProblem(t *testing.T, request render.Request, reason problem.Reason, message string) {
	t.Helper()
	_, err := render.Render(request)
	g := NewWithT(t)
	g.Expect(err).To(MatchError(ContainSubstring(message)))
	g.Expect(problem.From(err).Reason).To(Equal(reason))
	g.Expect(err.Error()).NotTo(ContainSubstring("canary"))
}

func backend(kind, settings string) string {
	return "terraform {\n backend \"" + kind + "\" {\n" + strings.ReplaceAll(settings, "; ", "\n") + "\n}\n}\n"
}
