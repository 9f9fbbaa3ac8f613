import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests/browser",
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: true,
  reporter: "list",
  use: {
    locale: "en",
    viewport: { width: 1000, height: 680 },
    actionTimeout: 20_000,
    launchOptions: { executablePath: process.env.CHROMIUM },
  },
});
