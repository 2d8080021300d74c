# Small projects, each with one failing test. A name with a + is the union of two.
go:
  go.mod: "module shop\n\ngo 1.22\n"
  README.md: "# Shop\n"
  Makefile: "test:\n\tgo test ./...\nbuild:\n\tgo build ./...\nlint:\n\tgo vet ./...\ncheck: test lint\n"
  cart/cart.go: |
    package cart

    // Total returns the price of n items.
    func Total(price, n int) int {
    	return price + n
    }
  cart/cart_test.go: |
    package cart

    import "testing"

    func TestTotal(t *testing.T) {
    	if got := Total(3, 4); got != 12 {
    		t.Fatalf("got %d", got)
    	}
    }

    func TestEmpty(t *testing.T) {
    	if got := Total(0, 0); got != 0 {
    		t.Fatalf("got %d", got)
    	}
    }
  cart/legacy.go: "package cart\n"
  tax/tax.go: |
    package tax

    // Rate is in percent.
    const Rate = 20
  tax/tax_test.go: |
    package tax

    import "testing"

    func TestRate(t *testing.T) {
    	if Rate != 20 {
    		t.Fatal(Rate)
    	}
    }

python:
  README.md: "# Shop\n"
  .gitignore: "__pycache__/\n.pytest_cache/\n"
  pyproject.toml: "[project]\nname = \"shop\"\nversion = \"1.0\"\n\n[tool.pytest.ini_options]\npythonpath = [\".\"]\n"
  shop/__init__.py: ""
  shop/compat.py: "OLD = True\n"
  shop/cart.py: |
    def total(price, n):
        return price + n
  shop/tax.py: "RATE = 20\n"
  tests/__init__.py: ""
  tests/test_cart.py: |
    import unittest

    from shop.cart import total


    class CartTest(unittest.TestCase):
        def test_total(self):
            self.assertEqual(total(3, 4), 12)

        def test_empty(self):
            self.assertEqual(total(0, 0), 0)
  tests/test_tax.py: |
    from shop.tax import RATE


    def test_rate():
        assert RATE == 20
  scripts/ci.sh: "#!/bin/sh\nset -e\nflake8 shop\npython3 -m pytest -q\n"

node:
  README.md: "# Shop\n"
  CHANGELOG.md: "# Changes\n"
  .gitignore: "node_modules/\ndist/\n"
  package.json: |
    {"name": "shop", "version": "1.0.0", "jest": {"testMatch": ["**/spec/*.js"]}, "scripts": {
      "test": "node --test test/", "test:jest": "jest", "build": "tsc -p .", "typecheck": "tsc --noEmit -p .",
      "lint": "eslint src"}}
  tsconfig.json: '{"compilerOptions": {"outDir": "dist", "strict": true, "lib": ["es5"], "types": []}, "files": ["src/money.ts"]}'
  eslint.config.js: "module.exports = [{ rules: { 'no-unused-vars': 'error' } }];\n"
  src/money.ts: "export const cents: number = 100;\n"
  src/old.js: "module.exports = {};\n"
  src/cart.js: |
    exports.total = function (price, n) {
      return price + n;
    };
  test/cart.test.js: |
    const test = require('node:test');
    const assert = require('node:assert');
    test('total', () => assert.equal(require('../src/cart').total(3, 4), 12));
  test/tax.test.js: "require('node:test')('rate', () => {});\n"
  spec/cart.js: "test('total', () => expect(require('../src/cart').total(3, 4)).toBe(12));\n"

rust:
  README.md: "# Shop\n"
  .gitignore: "target/\n"
  Cargo.toml: "[package]\nname = \"shop\"\nversion = \"0.1.0\"\nedition = \"2021\"\n\n[lib]\ndoctest = false\n"
  src/tax.rs: |
    pub const RATE: u32 = 20;

    #[test]
    fn rate() {
        assert_eq!(RATE, 20);
    }
  src/lib.rs: |
    pub mod tax;

    pub fn total(price: u32, n: u32) -> u32 {
        price + n
    }

    #[test]
    fn total_multiplies() {
        assert_eq!(total(3, 4), 12);
    }

make:
  README.md: "# Shop\n"
  .gitignore: "*.o\nshop\ncart_check\n"
  Makefile: |
    CFLAGS = -Wall -Werror
    all: shop
    shop: main.o cart.o
    	$(CC) -o $@ $^
    cart_check: cart_check.o cart.o
    	$(CC) -o $@ $^
    test: cart_check
    	./cart_check
    check: test
    clean:
    	rm -f *.o shop cart_check
  cart.h: "int total(int price, int n);\n"
  cart.c: |
    #include "cart.h"
    int total(int price, int n) {
        return price + n;
    }
  main.c: "#include \"cart.h\"\nint main(void) { return total(0, 0); }\n"
  cart_check.c: "#include \"cart.h\"\nint main(void) { return total(3, 4) != 12; }\n"
