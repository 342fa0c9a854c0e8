package stack

import (
	"path"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/bifold/bifold/internal/ana/scan/survey"
	"github.com/bifold/bifold/internal/ana/scanfile"
)

func readJVM(p *pkg) {
	if p.Manifest == "pom.xml" {
		readMaven(p)
	} else {
		readGradle(p)
	}
}

// JVM dependencies are known by their group: one library has many artifacts.
type mavenDependency struct {
	Group   string `xml:"groupId"`
	Version string `xml:"version"`
	Scope   string `xml:"scope"`
}

func readMaven(p *pkg) {
	var pom struct {
		Name         string            `xml:"artifactId"`
		Modules      []string          `xml:"modules>module"`
		Dependencies []mavenDependency `xml:"dependencies>dependency"`
		Plugins      []mavenDependency `xml:"build>plugins>plugin"`
	}
	p.tree.XML(path.Join(p.Path, p.Manifest), &pom)
	p.Name, p.members = pom.Name, pom.Modules
	for _, d := range pom.Dependencies {
		if d.Scope == "test" {
			p.devNeeds[d.Group] = d.Version
		} else {
			p.needs[d.Group] = d.Version
		}
	}
	for _, plugin := range pom.Plugins {
		p.devNeeds[plugin.Group] = plugin.Version
	}
}

func readGradle(p *pkg) {
	if settings := p.tree.First(p.Path, "settings.gradle.kts", "settings.gradle"); settings != "" {
		// Settings are a program, so every build below them is taken as included.
		p.members = []string{"**", "!buildSrc", "!build-logic/**"}
		for line := range strings.Lines(p.text(settings)) {
			if word, literals := statement(line); word == "rootProject.name" && len(literals) > 0 {
				p.Name = literals[0]
			}
		}
	}
	for line := range strings.Lines(p.text(p.Manifest)) {
		word, literals := statement(line)
		if len(literals) == 0 {
			continue
		}
		parts := strings.SplitN(literals[0]+"::", ":", 4)
		switch {
		case word == "id" || word == "api" || word == "implementation" || word == "runtimeOnly":
			p.needs[parts[0]] = parts[2]
		case strings.HasPrefix(word, "test") && parts[1] != "":
			p.devNeeds[parts[0]] = parts[2]
		}
	}
	delete(p.needs, "") // project(":other")
}

func jvmTools(p *pkg) {
	c, top := &p.Commands, p.top()
	module := survey.Within(top.Path, p.Path)
	if p.Manifest == "pom.xml" {
		p.PackageManager = "maven"
		mvn := top.wrapper("mvnw", "mvn")
		if module != "." {
			mvn += " -pl " + scanfile.QuotePath(module) + " -am"
		}
		c.Build, c.Test = p.atTop(mvn+" package -DskipTests"), p.atTop(mvn+" test")
		if p.uses("com.diffplug.spotless") {
			c.Lint, c.Format = p.atTop(mvn+" spotless:check"), p.atTop(mvn+" spotless:apply")
		}
		return
	}
	p.PackageManager = "gradle"
	gradle := top.wrapper("gradlew", "gradle")
	if module != "." {
		gradle += " -p " + shellescape.Quote("./"+module)
	}
	c.Build, c.Test, c.Lint = p.atTop(gradle+" assemble"), p.atTop(gradle+" test"), p.atTop(gradle+" check -x test")
	if build := p.text(p.Manifest); strings.Contains(build, "useJUnit") {
		p.runsTestsWith("JUnit")
	}
	if strings.Contains(top.text(top.Manifest), "spotless") {
		c.Format = p.atTop(gradle + " spotlessApply")
	}
}

// wrapper returns the project's own launcher for a build tool, if it has one.
func (p *pkg) wrapper(script, tool string) string {
	if p.has(script) {
		return "./" + script
	}
	return tool
}
