package harness

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
)

const DemoBucket = "s3://loam-demo-state/"

// ForeignState is a state of ValueModuleWithID(`"old"`) from before Loam, in which the id is "legacy".
func ForeignState(lineage string, serial int64) string {
	return fmt.Sprintf(`{"version": 4, "terraform_version": "1.5.7", "lineage": %q, "serial": %d,
"outputs": {"id": {"value": "legacy", "type": "string"}, "value": {"value": "old", "type": "string"}},
"resources": [{"mode": "managed", "type": "terraform_data", "name": "main", "provider": "provider[\"terraform.io/builtin/terraform\"]",
  "instances": [{"schema_version": 0, "attributes": {"id": "legacy", "triggers_replace": null,
    "input": {"value": "old", "type": "string"}, "output": {"value": "old", "type": "string"}}}]}]}`, lineage, serial)
}

func (w *World) ReadState(location string) string {
	w.T.Helper()
	content, err := w.Account(StateAccount).Object(location)
	w.Must(err)
	return content
}

func (w *World) WriteState(location, content string) {
	w.T.Helper()
	bucket, key := SplitLocation(location)
	_, err := w.Account(StateAccount).S3().PutObject(w.Ctx, &s3.PutObjectInput{Bucket: &bucket, Key: &key, Body: strings.NewReader(content)})
	w.Must(err)
}

func (w *World) DeleteState(location string) {
	w.T.Helper()
	bucket, key := SplitLocation(location)
	_, err := w.Account(StateAccount).S3().DeleteObject(w.Ctx, &s3.DeleteObjectInput{Bucket: &bucket, Key: &key})
	w.Must(err)
}

// CreateLockTable makes one call to DynamoDB, which is not worth a module of the SDK.
func (w *World) CreateLockTable(name string) {
	w.T.Helper()
	a := w.Account(StateAccount)
	body := fmt.Sprintf(`{"TableName": %q, "BillingMode": "PAY_PER_REQUEST", "KeySchema": [{"AttributeName": "LockID", "KeyType": "HASH"}],
"AttributeDefinitions": [{"AttributeName": "LockID", "AttributeType": "S"}]}`, name)
	request, err := http.NewRequestWithContext(w.Ctx, http.MethodPost, *a.config.BaseEndpoint, strings.NewReader(body))
	w.Must(err)
	request.Header.Set("Content-Type", "application/x-amz-json-1.0")
	request.Header.Set("X-Amz-Target", "DynamoDB_20120810.CreateTable")
	w.Must(v4.NewSigner().SignHTTP(w.Ctx, dummyKeys.Value, request, "UNSIGNED-PAYLOAD", "dynamodb", a.config.Region, time.Now()))
	response, err := a.Do(request)
	w.Must(err)
	defer response.Body.Close()
	w.Expect(response).To(HaveHTTPStatus(http.StatusOK))
}

// RunStateOperation makes a run that changes the state, such as a restore or a move, and waits for it to succeed.
func (ws *Workspace) RunStateOperation(name string, request v1alpha1.RunSpec) {
	ws.T.Helper()
	request.Workspace, request.Environment = ws.Name, ws.Object().Spec.Environment
	ws.Create(&v1alpha1.TerraformRun{ObjectMeta: ws.Meta(name), Spec: request})
	ended := (&Run{ws.World, name}).WaitPhase(v1alpha1.PhaseSucceeded, v1alpha1.PhaseFailed)
	ws.Expect(ended.Failure).To(BeNil())
}

// LockFile is the content of the S3 state's lock, or empty.
func (ws *Workspace) LockFile() string {
	ws.T.Helper()
	lock, err := ws.Account(StateAccount).Object(ws.Status().State.Location + ".tflock")
	if err != nil {
		ws.Expect(err).To(MatchError(ContainSubstring("NoSuchKey")))
	}
	return lock
}
