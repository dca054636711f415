# Short names for dev.py, which installs everything into .venv.
PYTHON ?= python3
ARGS ?= count 8x8

.PHONY: run test lint benchmark platforms

run:
	@$(PYTHON) dev.py run $(ARGS)

test lint:
	$(PYTHON) dev.py $@

benchmark:
	$(PYTHON) dev.py benchmark $(PARTS)

platforms:
	.ci/platforms windows
	.ci/platforms arm
