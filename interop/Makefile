# Installs the libraries that the Java, Node and Python scenarios use, and lints those scenarios.
# The Go tests call this themselves, and nothing is done twice.

OUT = ../bin/interop

# $(call need,PROGRAM,WHAT) stops with advice if a program is missing.
need = @command -v $(1) >/dev/null || { echo "interop: $(1) is missing: install $(2)" >&2; exit 1; }

.PHONY: install java node python lint

install: java node python

java: $(OUT)/java/classes/.made
node: node/node_modules/.made
python: $(OUT)/python/.made

# javac is Java's linter here. It leaves out only what it finds in the libraries' own jars.
$(OUT)/java/classes/.made: $(OUT)/java/lib/.made $(wildcard java/src java/src/*)
	$(call need,javac,JDK 17 or later)
	rm -rf $(@D)
	javac -Xlint:all,-classfile,-path -Werror -proc:none -cp '$(<D)/*' -d $(@D) java/src/*.java
	touch $@

$(OUT)/java/lib/.made: java/pom.xml
	$(call need,mvn,Maven and JDK 17 or later)
	rm -rf $(@D)
	mvn --batch-mode --quiet --file $< dependency:copy-dependencies -DoutputDirectory='$(abspath $(@D))'
	touch $@

node/node_modules/.made: node/package.json node/package-lock.json
	$(call need,npm,Node.js 20.19 or later)
	cd node && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	touch $@

$(OUT)/python/.made: python/requirements.txt
	$(call need,python3,Python 3.11 or later)
	python3 -m venv --clear $(@D)
	$(@D)/bin/python -m pip install --quiet --disable-pip-version-check --no-compile --requirement $<
	touch $@

lint: install
	cd node && node_modules/.bin/eslint --max-warnings 0
	$(OUT)/python/bin/ruff check --no-cache python
	$(OUT)/python/bin/ruff format --no-cache --check python
