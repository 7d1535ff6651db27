package harness

import "fmt"

// ValueModule is a module with one resource that holds the expression, and the output "value".
func ValueModule(expression string) string {
	return fmt.Sprintf("resource \"terraform_data\" \"main\" {\n  input = %s\n}\n", expression) +
		OutputBlock("value", "terraform_data.main.output")
}

func OutputBlock(name, expression string) string {
	return fmt.Sprintf("output %q {\n  value = %s\n}\n", name, expression)
}

func VariableBlock(name, kind string) string {
	return fmt.Sprintf("variable %q {\n  type = %s\n}\n", name, kind)
}

// ScriptResource is a resource that runs a shell script when it is created.
func ScriptResource(script string) string {
	return fmt.Sprintf(`resource "terraform_data" "script" {
  provisioner "local-exec" {
    command = <<SCRIPT
set -eu
%s
SCRIPT
  }
}
`, script)
}

func ModuleCall(name, source string) string {
	return fmt.Sprintf("module %q {\n  source = %q\n}\n", name, source) + OutputBlock(name, "module."+name+".value")
}

// ReplacedResource is a resource that is replaced whenever the expression changes.
func ReplacedResource(name, expression string) string {
	return fmt.Sprintf("resource \"terraform_data\" %q {\n  triggers_replace = %s\n}\n", name, expression)
}

// ConstantModule is a module with only the output "value".
func ConstantModule(text string) string { return OutputBlock("value", fmt.Sprintf("%q", text)) }

// ValueFolder is a module, in the folder of that name, whose one resource holds the text.
func ValueFolder(name, text string) Files {
	return Files{name + "/main.tf": ValueModule(fmt.Sprintf("%q", text))}
}

// ValueModuleWithID is ValueModule, with the resource's id as an output: it changes when the resource is created again.
func ValueModuleWithID(expression string) string {
	return ValueModule(expression) + OutputBlock("id", "terraform_data.main.id")
}
