package render

import (
	"bytes"
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/loam-operator/loam/internal/module/tfconfig"
)

const (
	lockFile        = ".terraform.lock.hcl"
	awsSource       = "hashicorp/aws"
	generatedHeader = "# Written by Loam. Changes are lost at the next rendering.\n"
)

// addProvider configures the default aws provider, where one is used and none is configured.
func (r *rendering) addProvider(modules []*tfconfig.Module) error {
	root := modules[0]
	region := r.Workspace.RegionIn(r.Environment)
	name := awsName(root)
	if region == "" || name == "" || root.Configures[name] {
		return nil
	}
	if needed, err := r.needsAWS(modules); err != nil || !needed {
		return err
	}
	file := hclwrite.NewEmptyFile()
	body := file.Body().AppendNewBlock("provider", []string{name}).Body()
	body.SetAttributeValue("region", cty.StringVal(region))
	if aws := r.Environment.Spec.AWS; aws != nil {
		body.SetAttributeValue("allowed_account_ids", cty.TupleVal([]cty.Value{cty.StringVal(aws.RoleARN.Account())}))
		if aws.Endpoint != "" {
			body.SetAttributeValue("s3_use_path_style", cty.True)
		}
	}
	_, err := r.write(GeneratedMark+"_provider.tf", append([]byte(generatedHeader), file.Bytes()...), false)
	return err
}

// awsName is the module's name for the AWS provider. It is empty when "aws" is another provider.
func awsName(module *tfconfig.Module) string {
	for _, name := range append(slices.Sorted(maps.Keys(module.Sources)), "aws") {
		if module.SourceOf(name) == awsSource {
			return name
		}
	}
	return ""
}

func (r *rendering) needsAWS(modules []*tfconfig.Module) (bool, error) {
	callsRemote := false
	for _, module := range modules {
		if name := awsName(module); module.Uses[name] && !module.Configures[name] {
			return true, nil
		}
		for _, call := range module.Calls {
			callsRemote = callsRemote || !call.IsLocal()
		}
	}
	lock := path.Join(r.dir(), lockFile)
	if _, found, err := r.find(lock); !callsRemote || !found {
		return false, err
	}
	content, err := r.read(lock)
	return bytes.Contains(content, []byte("/"+awsSource+`"`)), err
}
