package main

import (
	"bytes"
	"fmt"
	"net/http/httptest"
	"os/exec"
	"path/filepath"

	"github.com/loam-operator/loam/test/testbed/gitserver"
	"github.com/loam-operator/loam/test/testbed/journal"
)

const (
	repositoryFiles = 50_000
	maxWorkspaces   = 10_000
	modules         = 50
)

// repository is a monorepo: a folder for each possible workspace, shared modules, and other people's files.
type repository struct {
	url, dir string
	commits  int
}

func stackPath(i int) string { return fmt.Sprintf("stacks/%02d/%04d", i/100, i) }

func stackMain(i, revision int) string {
	return fmt.Sprintf("module \"service\" {\n  source = \"../../../modules/%02d\"\n  name   = \"stack-%d-%d-${var.upstream}\"\n}\n",
		i%modules, i, revision)
}

func firstFiles() map[string]string {
	files := map[string]string{}
	for i := range maxWorkspaces {
		files[stackPath(i)+"/main.tf"] = stackMain(i, 0)
		files[stackPath(i)+"/variables.tf"] = fmt.Sprintf("variable \"upstream\" {\n  type    = string\n  default = \"none-%d\"\n}\n", i)
		files[stackPath(i)+"/outputs.tf"] = fmt.Sprintf(
			"output \"id\" {\n  description = \"Stack %d\"\n  value       = module.service.id\n}\n", i)
	}
	for i := range modules {
		dir := fmt.Sprintf("modules/%02d/", i)
		files[dir+"main.tf"] = "resource \"terraform_data\" \"main\" {\n" +
			"  input = templatefile(\"${path.module}/config.tftpl\", { name = var.name })\n}\n"
		files[dir+"variables.tf"] = "variable \"name\" {\n  type = string\n}\n"
		files[dir+"outputs.tf"] = "output \"id\" {\n  value = terraform_data.main.id\n}\n"
		files[dir+"config.tftpl"] = fmt.Sprintf("module %d serves ${name}\n", i)
	}
	for i := 0; len(files) < repositoryFiles; i++ {
		files[fmt.Sprintf("apps/%03d/%05d.txt", i/100, i)] = fmt.Sprintf("file %d\n", i)
	}
	return files
}

func serveRepository(dir string) (*repository, error) {
	r := &repository{dir: filepath.Join(dir, "infra.git")}
	if err := git(nil, "init", "--bare", "--initial-branch=main", r.dir); err != nil {
		return nil, err
	}
	server := &gitserver.Server{Dir: dir, Journal: journal.New()}
	r.url = httptest.NewServer(server.Anonymous()).URL + "/infra.git"
	return r, r.commit(firstFiles())
}

// commit writes files to main, in the server's own folder.
func (r *repository) commit(files map[string]string) error {
	var stream bytes.Buffer
	fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter Bench <bench@example.com> %d +0000\ndata 0\n", 1_700_000_000+r.commits)
	if r.commits++; r.commits > 1 {
		stream.WriteString("from refs/heads/main^0\n")
	}
	for path, content := range files {
		fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", path, len(content), content)
	}
	return git(stream.Bytes(), "--git-dir", r.dir, "fast-import", "--quiet")
}

func (r *repository) changeStack(i int) error {
	return r.commit(map[string]string{stackPath(i) + "/main.tf": stackMain(i, r.commits)})
}

func (r *repository) changeUnrelated() error {
	return r.commit(map[string]string{"apps/000/00000.txt": fmt.Sprintf("revision %d\n", r.commits)})
}

func git(input []byte, args ...string) error {
	command := exec.Command("git", args...)
	command.Stdin = bytes.NewReader(input)
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("git %v: %w: %s", args, err, output)
	}
	return nil
}
