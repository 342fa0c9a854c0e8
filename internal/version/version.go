// Package version names the build of both programs.
package version

import "runtime/debug"

// release is set by the linker in packaged builds.
var release string

// String is the packaged release, else the module version that go install recorded.
func String() string {
	if release != "" {
		return release
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" && build.Main.Version != "(devel)" {
		return build.Main.Version
	}
	return "devel"
}
