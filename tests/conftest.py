# SPDX-License-Identifier: GPL-2.0-only
"""pytest shows the values in a failed assertion of a helper only if it is told of the helper."""

import pytest

pytest.register_assert_rewrite("observer", "pasting", "tool", "traced")
