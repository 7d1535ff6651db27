package harness

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/ssm"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/test/testbed/control"
)

// The demo's accounts.
const (
	DevAccount   = "111111111111"
	ProdAccount  = "222222222222"
	StateAccount = "333333333333"
)

// RoleARN names a role. "untrusted", "external" and "short" in its name change what the STS front does with it.
func RoleARN(account, name string) v1alpha1.RoleARN {
	return v1alpha1.RoleARN("arn:aws:iam::" + account + ":role/" + name)
}

// Account reads one account of the emulator, in the demo's region.
type Account struct {
	W      *World
	id     string
	config aws.Config
}

func (w *World) Account(id string) *Account {
	w.T.Helper()
	dev, err := Get[v1alpha1.TerraformEnvironment](w, "dev")
	w.Must(err)
	a := &Account{W: w, id: id}
	a.config = aws.Config{Region: string(dev.Spec.AWS.Region), BaseEndpoint: new(w.DemoEnv("AWS_URL")), HTTPClient: a, Credentials: dummyKeys}
	return a
}

var dummyKeys = credentials.NewStaticCredentialsProvider("demo", "demo", "")

// Do sends a request to this account.
func (a *Account) Do(request *http.Request) (*http.Response, error) {
	request.Header.Set("x-moto-account-id", a.id)
	return http.DefaultClient.Do(request)
}

func (a *Account) S3() *s3.Client {
	return s3.NewFromConfig(a.config, func(o *s3.Options) { o.UsePathStyle = true })
}

func (a *Account) Buckets() []string {
	a.W.T.Helper()
	out, err := a.S3().ListBuckets(a.W.Ctx, &s3.ListBucketsInput{})
	a.W.Must(err)
	var names []string
	for _, bucket := range out.Buckets {
		names = append(names, *bucket.Name)
	}
	return names
}

// Object reads s3://BUCKET/KEY.
func (a *Account) Object(location string) (string, error) {
	bucket, key := SplitLocation(location)
	out, err := a.S3().GetObject(a.W.Ctx, &s3.GetObjectInput{Bucket: &bucket, Key: &key})
	if err != nil {
		return "", err
	}
	defer out.Body.Close()
	content, err := io.ReadAll(out.Body)
	return string(content), err
}

// RewriteState makes a new serial of the state at s3://BUCKET/KEY, as somebody at a terminal would, with pairs of old and new text.
func (a *Account) RewriteState(state v1alpha1.StateStatus, pairs ...string) {
	a.W.T.Helper()
	content, err := a.Object(state.Location)
	a.W.Must(err)
	serial := regexp.MustCompile(`"serial": *\d+`)
	content = serial.ReplaceAllString(strings.NewReplacer(pairs...).Replace(content), fmt.Sprintf(`"serial": %d`, state.Serial+1))
	bucket, key := SplitLocation(state.Location)
	_, err = a.S3().PutObject(a.W.Ctx, &s3.PutObjectInput{Bucket: &bucket, Key: &key, Body: strings.NewReader(content)})
	a.W.Must(err)
}

func SplitLocation(location string) (bucket, key string) {
	bucket, key, _ = strings.Cut(strings.TrimPrefix(location, "s3://"), "/")
	return bucket, key
}

func (a *Account) Parameter(name string) (string, error) {
	out, err := ssm.NewFromConfig(a.config).GetParameter(a.W.Ctx, &ssm.GetParameterInput{Name: &name})
	if err != nil {
		return "", err
	}
	return *out.Parameter.Value, nil
}

// Role is IAM's answer to GetRole.
func (a *Account) Role(name string) string {
	a.W.T.Helper()
	return a.CallIAM("GetRole", url.Values{"RoleName": {name}})
}

// CallIAM returns the answer's XML. A few calls are not worth a module of the SDK.
func (a *Account) CallIAM(action string, form url.Values) string {
	a.W.T.Helper()
	form.Set("Action", action)
	form.Set("Version", "2010-05-08")
	request, err := http.NewRequestWithContext(a.W.Ctx, http.MethodPost, *a.config.BaseEndpoint, strings.NewReader(form.Encode()))
	a.W.Must(err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	a.W.Must(v4.NewSigner().SignHTTP(a.W.Ctx, dummyKeys.Value, request, "UNSIGNED-PAYLOAD", "iam", "us-east-1", time.Now()))
	response, err := a.Do(request)
	a.W.Must(err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	a.W.Must(err)
	return string(answer)
}

// AWSCalls are the calls that asked for a session of this world's runs, or were made with one, and that match.
func (w *World) AWSCalls(match func(control.AWSCall) bool) []control.AWSCall {
	w.T.Helper()
	calls, err := Testbed.AWSCalls(w.Ctx)
	w.Must(err)
	return slices.DeleteFunc(calls, func(call control.AWSCall) bool {
		return !strings.Contains(call.SessionName+" "+call.CallerSession, w.Namespace) || !match(call)
	})
}

// Sessions are the calls in which this world's runs assumed a role.
func (w *World) Sessions(role v1alpha1.RoleARN) []control.AWSCall {
	w.T.Helper()
	return w.AWSCalls(func(call control.AWSCall) bool { return call.TargetRole == string(role) })
}

// Writable are the resources that the session policies of these calls allow uploads to.
func (w *World) Writable(calls []control.AWSCall) []string {
	w.T.Helper()
	var resources []string
	for _, call := range calls {
		var policy struct {
			Statement []struct {
				Action   []string
				Resource string
			}
		}
		w.Must(json.Unmarshal([]byte(call.Policy), &policy))
		for _, statement := range policy.Statement {
			if slices.Contains(statement.Action, "s3:PutObject") {
				resources = append(resources, statement.Resource)
			}
		}
	}
	return resources
}
