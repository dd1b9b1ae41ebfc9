"""A forecast, with a button that applies its advice."""

from bot.forecast import Forecast
from bot.forecast.study import Advice
from bot.text.forecast import report
from bot.views import ids
from bot.views.markup import render
from bot.views.posts import Button, Post, Style, posts_of


def forecast_posts(forecast: Forecast, encounter: int) -> list[Post]:
    advice, rows = forecast.findings.advice, []
    if isinstance(advice, Advice) and any(old != new for _, old, new in forecast.advised):
        where = ids.ApplyForecast(encounter, advice.toughest, forecast.hidden, forecast.checksum)
        rows.append([Button("Apply", where, Style.primary)])
    return posts_of(render(report(forecast)), rows)
