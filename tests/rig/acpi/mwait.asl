// SPDX-License-Identifier: GPL-2.0-only
// Idle states as a server's firmware lists them, all entered by MWAIT.
DefinitionBlock ("", "SSDT", 2, "SPCTRL", "MWAIT", 1)
{
	// Each is a register, a type, a latency in us and a power in mW. A fixed-hardware
	// register holds a vendor (1 is Intel), a class (2 is MWAIT), a hint and flags.
	Name (CSTS, Package () {
		3,
		Package () { ResourceTemplate () { Register (FFixedHW, 1, 2, 0x00, 1) }, 1, 1, 1000 },
		Package () { ResourceTemplate () { Register (FFixedHW, 1, 2, 0x10, 1) }, 2, 41, 500 },
		Package () { ResourceTemplate () { Register (FFixedHW, 1, 2, 0x20, 1) }, 3, 133, 350 }
	})
	Include ("processors.asi")
}
