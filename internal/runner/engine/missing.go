package engine

import (
	"regexp"
	"strings"
)

// notFound lists how shells, Go programs and the engines say that a program is missing. The group is its name.
var notFound = []*regexp.Regexp{
	regexp.MustCompile(`exit status 127.*?([^\s:]+): (?:command )?not found`),
	regexp.MustCompile(`exit status 127.*?env: (?:can't execute )?['‘]?([^\s:'’]+)['’]?: No such file`),
	regexp.MustCompile(`exec: "([^"]+)": executable file not found`),
	regexp.MustCompile(`exec: executable (\S+) not found`),
	regexp.MustCompile(`fork/exec (\S+): no such file or directory`),
	regexp.MustCompile(`(\w+) must be available and on the PATH`),
}

// missingProgram names a program that the pod lacks, or is empty.
func (d Diagnostic) missingProgram() string {
	text := d.text()
	for _, pattern := range notFound {
		if match := pattern.FindStringSubmatch(text); match != nil {
			return "the program " + match[1]
		}
	}
	// The engine hides a command's output when the command holds a sensitive value.
	if strings.Contains(text, "exit status 127") {
		return "a program"
	}
	return ""
}
