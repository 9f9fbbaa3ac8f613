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
    // A test cannot intercept what a service worker answers. Those of installing allow it.
    serviceWorkers: "block",
  },
  projects: [
    { name: "chromium", use: { launchOptions: { executablePath: process.env.CHROMIUM } } },
    {
      name: "firefox",
      testMatch:
        /(clock|ending|lobby|offline|offline-coach|play|settings|share|trouble|watch)\.spec/,
      use: {
        browserName: "firefox",
        // A Firefox that is not Playwright's own is driven over WebDriver BiDi.
        // From 1.65 on, Playwright sends a command that Firefox 153 ESR refuses, so it is held back.
        channel: process.env.FIREFOX && "moz-firefox",
        launchOptions: { executablePath: process.env.FIREFOX },
      },
    },
  ],
});
