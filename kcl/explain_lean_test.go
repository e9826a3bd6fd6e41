package kcl

import (
	"context"
	"reflect"
	"testing"

	"github.com/svcc-dev/svcc/kcl/internal/worker"
)

func TestLeanFormGivesTheSameErrors(t *testing.T) {
	pool := testPool(t, PoolOptions{})
	for source, isSettledByLeanForm := range map[string]bool{
		`s = svcc.Service {selecter = {}, ports = [{prot = 1, port = "80"}]}`: true,
		`s = svcc.Service {tpye = "a", clusterIp = "None", port = 1}`:         true,
		`s = svcc.Service {name = web, labels = {a = 1}, ports = {port = 1}}`: true,
		`s = svcc.Service {name = "a",,) gke = {}}`:                           true,
		`s = svcc.Service {name = option("name", required = True)}`:           true,
		"s = svcc.Service {name = \"a\"}\nassert s.name == \"b\", \"no\"":     true,
		`s = svcc.Service {ports = [{port = option("port") or "a"}]}`:         true,
		`s: [svcc.Service] = [{"ty" + "pe" = "NodePort"}]`:                    false,
		`s = svcc.Service {name = 1, gke = {internal = "yes"}}`:               false,
		`s = svcc.Service {name = 1, "\x74ype" = "NodePort"}`:                 false,
		`s = svcc. EndpointSlice {name = 1}`:                                  false,
		"schema Web(svcc.Service):\n    a = 1\ns = Web {tpye = \"NodePort\"}": false,
	} {
		pkg := packageOf(t, "import svcc\n"+source)
		prog := pool.newProgram(pkg, pool.scanner.scan(pkg)).prepare()
		lean, err := prog.run(t.Context(), prog.attempts()[0])
		if err != nil || prog.failsAlikeInFull(lean) != isSettledByLeanForm {
			t.Errorf("%s: want %t for %+v, %v", source, isSettledByLeanForm, lean, err)
		}
		full, err := prog.run(t.Context(), attempt{sources: prog.sources})
		if err != nil {
			t.Fatal(err)
		}
		finish := prog.failure
		if full.Succeeded() {
			finish = func(ctx context.Context, reply *worker.Response) (*Evaluation, error) {
				return prog.success(ctx, attempt{}, reply)
			}
		}
		want, err := finish(t.Context(), full)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := prog.evaluate(t.Context()); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %v\ngot  %+v\nwant %+v", source, err, got, want)
		}
	}
}
