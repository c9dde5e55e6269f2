//go:build integration

package aws_test

import (
	"fmt"
	"strings"

	"github.com/terraformproviderkeyed/terraform-provider-keyed/internal/dev/tftest"
)

// inZone returns the actions on one index of the network module's counted resources.
func inZone(module string, index int, subnet, table, association tftest.Action) actions {
	address := func(resource string) string { return fmt.Sprintf("module.%s.%s.this[%d]", module, resource, index) }
	return actions{address("aws_subnet"): subnet, address("aws_route_table"): table, address("aws_route_table_association"): association}
}

func testOrderedZones(w *tftest.Workspace) {
	setZones := func(letters string) {
		var zones strings.Builder
		for _, letter := range letters {
			fmt.Fprintf(&zones, `{ name = "us-east-1%c", cidr = "10.0.%d.0/24" },`, letter, letter-'a'+1)
		}
		w.Set("zones", "["+zones.String()+"]")
	}
	shifted := inZone("stock", 0, replace, update, replace).And(inZone("stock", 1, replace, update, replace))
	w.Write("stock.tf", `
module "stock" {
  source = "./modules/network"
  zones  = var.zones[*].name
  cidrs  = var.zones[*].cidr
}`)
	w.Run("get")
	w.Apply()

	// Sorting the zones rebuilds the stock network, and plans nothing for ours.
	setZones("bc")
	w.Plan().Expect(shifted)

	// A zone in front rebuilds it too, and in ours only adds its own objects. The stock
	// network is then held on its old zones, since its plan fails on ranges that overlap.
	setZones("acb")
	added := inZone("network", 2, create, create, create).And(actions{"keyed_order.zones": update, "keyed_guard.subnets": update})
	w.Plan().Expect(added.And(shifted, inZone("stock", 2, create, create, create)))
	w.Write("stock.tf", strings.ReplaceAll(w.Read("stock.tf"), "var.zones[*]", "slice(var.zones, 1, 3)[*]"))
	w.Step(added)

	// The guard stops a new range, which would replace a subnet.
	w.Edit("local.cidrs[zone]]", `replace(local.cidrs[zone], "10.0.2.", "10.0.9.")]`)
	w.Fails("plan", `"us-east-1b" has the id "subnet-`)
}
