import pytest
from lab import CHROMIUM, browser_page, serving

pytestmark = [pytest.mark.browser, pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")]


def test_the_app_shows_the_studio_on_a_file_in_the_current_folder(skirmish_file):
    from playwright.sync_api import expect

    file = skirmish_file.rename(skirmish_file.with_name("Ann's game.yaml"))
    words = ["rpglab", "lab", "--app", file.name, "--no-browser", "--port", "{port}"]
    with serving(file.parent, words) as address, browser_page() as page:
        page.goto(address)
        expect(page.get_by_text("Nobody is paper").first).to_be_visible()
