// SPDX-License-Identifier: GPL-2.0-only
// Idle states as firmware lists them with MWAIT disabled: HLT, then a read of an I/O port.
DefinitionBlock ("", "SSDT", 2, "SPCTRL", "IO", 1)
{
	// Each is a register, a type, a latency in us and a power in mW. No device answers
	// at the port, so the read returns at once: to the ledger that state is polling.
	Name (CSTS, Package () {
		2,
		Package () { ResourceTemplate () { Register (FFixedHW, 0, 0, 0) }, 1, 1, 1000 },
		Package () { ResourceTemplate () { Register (SystemIO, 8, 0, 0x414) }, 2, 41, 500 }
	})
	Include ("processors.asi")
}
