package render_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/module/render"
	"github.com/loam-operator/loam/internal/problem"
)

func TestWhereTheStateGoes(t *testing.T) {
	const (
		key     = "arn:aws:kms:us-east-2:012345678901:key/k"
		locking = account + "backend: {s3: {bucket: acme, dynamodbTable: locks, kmsKeyID: '" + key + "'}}\n"
	)
	for name, c := range map[string]struct{ code, workspace, environment, location, block string }{
		"embedded": {"", "", account, "embedded://shop/orders", `backend "http" { }`},
		"the environment's": {"", "", bucket, "s3://acme/dev/shop/orders.tfstate",
			`{ bucket = "acme" key = "dev/shop/orders.tfstate" profile = "loam-state" region = "us-east-2" use_lockfile = true }`},
		"the spec's key": {backend("s3", ""), "state: {key: old/a}", bucket, "s3://acme/old/a", `key = "old/a"`},
		"own credentials are dropped": {backend("s3",
			`key = "a"; acl = "private"; profile = "me"; secret_key = "x"; assume_role = { role_arn = "y" }`), "", bucket,
			"s3://acme/a", `{ acl = "private" bucket = "acme" key = "a" profile = "loam-state" region = "us-east-2" use_lockfile = true }`},
		"another bucket is the code's": {backend("s3", `bucket = "b"; key = "a"; assume_role = { role_arn = var.role }`), "", locking,
			"s3://b/a", `{ assume_role = { role_arn = var.role } bucket = "b" key = "a" region = "eu-west-1" use_lockfile = true }`},
		"table and key": {"", "engine: {version: 1.5.7}", locking, "s3://acme/shop/orders.tfstate",
			`dynamodb_table = "locks" encrypt = true key = "shop/orders.tfstate" kms_key_id = "` +
				key + `" profile = "loam-state" region = "eu-west-1" }`},
		"the code's own lock": {backend("s3", "use_lockfile = true"), "", locking, "s3://acme/shop/orders.tfstate", `bucket = "acme" encrypt`},
		"renamed, embedded":   {"", "state: {movedFrom: {namespace: old, name: a}}", "", "embedded://old/a", "http"},
		"renamed, in S3":      {"", "state: {movedFrom: {name: a}}", bucket, "s3://acme/dev/shop/a.tfstate", `key = "dev/shop/a.tfstate"`},
		"config wins, typed": {backend("s3", `bucket = "old"; key = "a"; max_retries = 1`),
			"state: {config: {bucket: b, key: a, max_retries: 9, encrypt: true, acl: null}}", bucket,
			"s3://b/a", `{ bucket = "b" encrypt = true key = "a" max_retries = 9 region`},
		"config stays text": {
			"", `state: {config: {acl: "${a}\"\n%{b}", state_tags: {"${k}": "1.10"}}}`,
			bucket, "s3://acme/dev/shop/orders.tfstate", `acl = "$${a}\"\n%%{b}"`,
		},
		"config of another backend": {
			backend("gcs", `prefix = "p"`), "state: {config: {bucket: b}, workspace: blue}",
			"", "gcs://b/p?workspace=blue", `{ bucket = "b" prefix = "p" }`,
		},
		"a CLI workspace": {"", "state: {key: a, workspace: blue}", bucket, "s3://acme/env:/blue/a", `key = "a"`},
		"its prefix": {
			"", "state: {key: a, workspace: blue, config: {workspace_key_prefix: w/x}}",
			bucket, "s3://acme/w/x/blue/a", `workspace_key_prefix = "w/x"`,
		},
		"its empty prefix": {
			backend("s3", `workspace_key_prefix = ""`), "state: {key: a, workspace: blue}", bucket, "s3://acme/blue/a", `key = "a"`,
		},
		"the default CLI workspace": {"", "state: {workspace: default}", "", "embedded://shop/orders", "http"},
		"gcs":                       {backend("gcs", `bucket = "b"; prefix = "p/"; credentials = "canary"`), "", bucket, "gcs://b/p", ""},
		"http": {
			backend("http", `address = "https://u:canary@State.example.com/a?token=canary"`), "", "", "http://state.example.com/a", "",
		},
		"pg by URL": {backend("pg", `conn_str = "postgres://u:canary@db/x"`), "", "", "pg://db/x", ""},
		"pg by keywords": {
			backend("pg", `conn_str = "password='a host=canary' host=db dbname=x"`), "", "", "pg://dbname=x,host=db", "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			result := mustRender(t, request(t, files{"app/a.tf": resource + c.code}, c.workspace, c.environment))
			block := written(result)["app/zz_loam_override.tf"]
			g.Expect(result.Backend.Location).To(Equal(c.location))
			g.Expect(block).To(ContainSubstring(c.block))
			g.Expect(block == "").To(Equal(c.block == ""))
			g.Expect(result.Backend.StateSession).To(Equal(strings.Contains(block, "loam-state")))
		})
	}
}

func TestTheLastOverrideCounts(t *testing.T) {
	request := request(t, files{
		"app/a.tf":                   resource + backend("local", ""),
		"app/zzz_override.tofu.json": `{"terraform": {"backend": {"s3": {"key": "json", "profile": "me"}}}}`,
	}, "engine: {name: opentofu}", bucket)
	request.Offline = true
	result := mustRender(t, request)
	g := NewWithT(t)
	g.Expect(result.Backend).To(Equal(render.Backend{
		Type: "s3", Location: "s3://acme/json", Bucket: "acme", Key: "json", Region: "us-east-2", LockFile: true, StateSession: true,
	}))
	g.Expect(written(result)).To(HaveKeyWithValue("app/zzz_override.tofu.json.zz_loam_override.tf", ContainSubstring(`profile = "me"`)))
}

func TestUnsafeStateIsRefused(t *testing.T) {
	for name, c := range map[string]struct{ code, workspace, environment, message string }{
		"local":                       {backend("local", ""), "", bucket, "init -migrate-state"},
		"cloud":                       {"terraform {\ncloud {}\n}", "", bucket, "run elsewhere"},
		"remote":                      {backend("remote", ""), "", bucket, "run elsewhere"},
		"unknown":                     {backend("s4", ""), "", bucket, "does not know"},
		"two":                         {backend("s3", "") + backend("s3", ""), "", bucket, "a second backend"},
		"computed key":                {backend("s3", `key = "${var.a}/b"`), "", bucket, "app/a.tf:4: the backend's key must be a plain value"},
		"computed prefix":             {backend("gcs", `prefix = local.a`), "", bucket, "plain value"},
		"two keys":                    {backend("s3", `key = "a"`), "state: {key: b}", bucket, `is "a", but spec.state.key is "b"`},
		"wildcard key":                {backend("s3", `key = "a/*"`), "", bucket, "policy"},
		"wildcard table":              {backend("s3", `dynamodb_table = "*"`), "", bucket, "not a valid dynamodb_table"},
		"empty key part":              {backend("s3", `key = "a//b"`), "", bucket, "empty"},
		"another's lock":              {"", "state: {key: a.tflock}", bucket, "lock"},
		"own endpoint":                {backend("s3", `endpoints = { s3 = "https://s3.example.com" }`), "", bucket, "its own endpoints"},
		"no bucket":                   {backend("s3", ""), "", account, "names no bucket"},
		"key without S3":              {"", "state: {key: a}", "", "not in S3"},
		"config's other key":          {backend("s3", `key = "a"`), "state: {config: {key: b}}", bucket, `is "a", but spec.state.config has "b"`},
		"config's key and the spec's": {"", "state: {key: a, config: {key: b}}", bucket, `spec.state.config: the state key is "b"`},
		"config's wildcard":           {"", "state: {config: {bucket: '*'}}", bucket, `spec.state.config: "*" is not a valid bucket`},
		"config's name":               {"", "state: {config: {'a = 1': b}}", bucket, "not a backend setting"},
		"config's secret":             {"", "state: {config: {bucket: b, secret_key: canary}}", bucket, "secret_key carries a credential"},
		"config's nested secret": {
			backend("s3", ""), "state: {config: {assume_role_with_web_identity: {web_identity_token: canary}}}", "", "carries a credential",
		},
		"config's login": {
			backend("http", ""), "state: {config: {address: 'https://u:canary@example.com'}}", "", "carries a credential",
		},
		"config's own role":        {"", "state: {config: {assume_role: {role_arn: a}}}", bucket, "assume_role cannot be set"},
		"config without a backend": {"", "state: {config: {bucket: b}}", "", "state is embedded"},
		"embedded CLI workspace":   {"", "state: {workspace: blue}", "", "embedded state has none"},
		"http's CLI workspace":     {backend("http", ""), "state: {workspace: blue}", "", "no CLI workspaces"},
		"wildcard prefix":          {backend("s3", `workspace_key_prefix = "*"`), "state: {workspace: blue}", bucket, "policy"},
		"old engine's lock":        {"", "engine: {version: 1.9.8}", bucket, "dynamodbTable"},
	} {
		t.Run(name, func(t *testing.T) {
			expectProblem(t, request(t, files{"app/a.tf": resource + c.code}, c.workspace, c.environment), problem.InvalidBackend, c.message)
		})
	}
	expectProblem(t, request(t, files{"app/a.tf": resource, "app/terraform.tfstate": "{}"}, "", bucket),
		problem.InvalidBackend, "init -migrate-state")
}
